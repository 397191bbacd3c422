"""The `lexical_aspect` component, its model and its corpus."""
