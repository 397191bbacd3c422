"""Thinc architectures and losses."""
