"""scikit-learn estimators and their solvers. They know nothing of params.yaml."""
