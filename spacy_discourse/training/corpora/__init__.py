"""The registered functions that corpora.cfg names. Every module here is imported for them."""
