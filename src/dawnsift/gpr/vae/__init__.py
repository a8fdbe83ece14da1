"""The learned 21-cm kernel: its training set, its training, and its decoder."""
