"""Syntax from the transformer: one head predicts it all, and four light pipes set it."""
