"""Relation schemes, closure and consistent decoding. Knows no neural code."""
