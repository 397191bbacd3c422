"""A file for each format of users' texts. `io/registry.py` lists them."""
