"""The stages of the workflow: what each reads, and whether its results are up to date.

Each stage is declared once, in the module of its chain, and has a rule and a script of the same
name. `plan.Plan` turns the declarations into what Snakemake needs.
"""
