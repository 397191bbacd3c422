"""The `kg_attributer` component."""
