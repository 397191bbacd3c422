"""Joins the experiments' sections into one page."""

import os
import platform
from collections.abc import Iterable
from importlib import import_module

from .lab import Lab


def make_report(lab: Lab, parts: Iterable[str]) -> str:
    """Each part is a module of this package with a function `sections`."""
    sections = [
        "# Pandit's models and knowledge graphs, measured",
        f"Written by the `experiments` command on the CPU of a {platform.machine()} machine with "
        f"{os.cpu_count()} cores. Figures are percentages, with ± for the standard deviation over "
        f"{len(lab.seeds)} seeds. Syntax is predicted by `{lab.syntax}`. Contextual vectors are "
        f"the last layer of `{lab.backbone}`, frozen and in int8.",
    ]
    for part in parts:
        sections += import_module(f".{part}", __package__).sections(lab)
    return "\n\n".join(sections) + "\n"
