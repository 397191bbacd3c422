"""The figures of the tasks that `prepare-tasks` gives a folder each.

A module here has its task's name. Its `TITLES` name the files to score, and its
`figures(nlp, name, records)` yields the Metrics of one. A pipeline without the head has none.
"""
