"""Users' documents in, and results out."""
