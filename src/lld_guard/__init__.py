"""Gate pull requests on Low-Level Designs that match the repository."""

__version__ = "1.3.0"
