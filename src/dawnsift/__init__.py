"""From an SKA-Low observation to a 21-cm power spectrum."""

__version__ = "0.1.0"
