"""Which rows must stay together, and the folds that follow from that."""
