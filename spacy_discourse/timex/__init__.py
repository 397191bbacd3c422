"""English time expressions: a grammar that reads them, and the arithmetic that dates them."""
