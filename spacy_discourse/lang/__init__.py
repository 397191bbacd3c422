"""English word lists and patterns that several parts of the package share."""
