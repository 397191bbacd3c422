"""The `bridging_resolver` component."""
