"""Finds which mentions tell of one event, and leaves what matching other documents needs."""
