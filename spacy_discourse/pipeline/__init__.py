"""The spaCy components. Every `Language()` imports this package, so it imports nothing."""
