"""wordlab beside its peers, on the real corpora. Run: python -m benchmarks --mirror DIR"""
