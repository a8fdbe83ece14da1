"""The 21-cm spectrum that a fitted model gives, and upper limits on it."""
