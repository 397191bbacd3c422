"""Event coreference: which mentions, in one document or in several, tell of one event."""
