"""What the pipeline adds to a Doc, and how it is stored there."""
