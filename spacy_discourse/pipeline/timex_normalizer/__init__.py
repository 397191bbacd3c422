"""The `timex_normalizer` component."""
