"""Finds who did what in each event."""
