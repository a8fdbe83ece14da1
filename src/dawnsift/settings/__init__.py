"""Every setting of dawnsift. Each is declared once, with its type, default, unit and meaning.

A group of settings is a frozen dataclass, and `whole.Settings` holds them all. The default config,
its schema and its page in the docs are generated from these declarations.
"""
