"""A PDF's text layer, as paragraphs."""

from .reader import read

__all__ = ["read"]
