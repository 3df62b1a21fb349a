"""The keys of a supervised study in params.yaml."""
