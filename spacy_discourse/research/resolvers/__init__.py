"""Other components that resolve bridging anaphors, which they must be given."""
