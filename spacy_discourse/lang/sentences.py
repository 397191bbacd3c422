"""How long a sentence can be, in words."""

# A longer one is taken for unpunctuated text, and is cut into pieces.
LONGEST_SENTENCE = 250
SHORTEST_PIECE, LONGEST_PIECE = 12, 40
