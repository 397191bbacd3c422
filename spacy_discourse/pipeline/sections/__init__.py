"""The `sections` and `section_events` components."""
