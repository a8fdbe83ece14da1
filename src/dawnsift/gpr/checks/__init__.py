"""Whether a fit, its error bars and its verdicts can be believed."""
