"""Runs a pipeline on labelled records under each published condition, and reports."""
