"""Pages for the five reported problems, from what fpmatrix-problems measured."""
