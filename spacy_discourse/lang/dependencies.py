"""Dependency labels by what they mark, in Universal Dependencies and in spaCy's own scheme."""

# Trained weights depend on this one.
UD_AUXILIARIES = ("aux", "aux:pass", "cop")
AUXILIARIES = (*UD_AUXILIARIES, "auxpass")
SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer", "nsubjpass", "expl")
OBJECTS = ("obj", "dobj")
