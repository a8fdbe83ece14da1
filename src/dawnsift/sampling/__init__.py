"""Priors, and samplers that give an evidence and a posterior."""
