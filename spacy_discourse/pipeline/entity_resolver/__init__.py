"""The `entity_resolver` component."""
