"""A file for each format of results. `io/registry.py` lists them."""
