"""A Doc's events as rows in order: to read, question and merge."""
