"""Times that count from an admission, an operation or a birth."""
