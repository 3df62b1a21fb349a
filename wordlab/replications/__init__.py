"""What only one published study needs. It plugs in through entry points; the core never imports it."""
