"""The rules that read English times: a file to a family, and each rule under its example."""

from . import clocks, dates, distances, lengths, names, references, sets, years

# Of two rules that read the same words equally surely, the first holds.
RULES = [
    rule
    for family in (years, dates, names, clocks, distances, lengths, sets, references)
    for rule in family.RULES
]
