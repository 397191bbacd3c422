"""Showing a processed Doc to people."""
