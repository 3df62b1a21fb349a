"""Studies that find topics or clusters without seeing labels."""
