"""What a study can do. Each folder is one family of tasks, with its parameters, search, training and evaluation."""
