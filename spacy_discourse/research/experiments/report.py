"""Joins the experiments' sections into one page."""

from collections.abc import Iterable
from importlib import import_module

from ...scoring.reports.report import machine
from .lab import Lab


def make_report(lab: Lab, parts: Iterable[str]) -> str:
    """Each part is a module of this package with a function `sections`."""
    sections = [
        "# Pandit's models and knowledge graphs, measured",
        f"Written by the `experiments` command, with {machine()}. Figures are percentages, with "
        f"± for the standard deviation over {len(lab.seeds)} seeds. Syntax is predicted by "
        f"`{lab.syntax}`. Contextual vectors are the last layer of `{lab.backbone}`, frozen and "
        "in int8.",
    ]
    for part in parts:
        sections += import_module(f".{part}", __package__).sections(lab)
    return "\n\n".join(sections) + "\n"
