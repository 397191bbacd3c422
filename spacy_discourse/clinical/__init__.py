"""What only patient records need. The core reaches it through registered names alone."""
