"""The `temporal_linker` component."""
