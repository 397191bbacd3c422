"""The `event_dater` component."""
