"""The `event_tagger` component."""
