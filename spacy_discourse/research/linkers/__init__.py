"""Other architectures for the temporal linker."""
