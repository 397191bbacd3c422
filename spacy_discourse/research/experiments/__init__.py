"""The comparisons of the theses, on cached features. The `experiments` command runs them."""
