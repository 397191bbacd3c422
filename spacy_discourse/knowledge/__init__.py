"""Knowledge graphs, their embeddings, and the table that holds them."""
