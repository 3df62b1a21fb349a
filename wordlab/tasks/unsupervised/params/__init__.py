"""The keys of a topic or cluster study in params.yaml."""
