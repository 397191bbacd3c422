"""The public path of `aspect_table`, which lives with the clinical code."""

from ..clinical.lexical_aspect.corpus import aspect_table

__all__ = ["aspect_table"]
