"""Describes the installed library's public surface as plain data."""

import inspect
from enum import EnumType
from importlib import import_module
from importlib.metadata import distribution
from typing import get_args, get_type_hints

import spacy
import srsly
import typer
from spacy.tokens import Doc, Span, Token

# What the docs import. None stands for the module's `__all__`.
DOCUMENTED = {
    "spacy_discourse": None,
    "spacy_discourse.formats": None,
    "spacy_discourse.commonsense": None,
    "spacy_discourse.knowledge.priors": ["OrderPriors"],
    "spacy_discourse.scoring.significance": ["mcnemar", "wilcoxon"],
    "spacy_discourse.training.aspect_corpus": ["aspect_table"],
}


def parameters(function):
    """Each parameter's name, kind and default."""

    def default(x):
        is_plain = isinstance(x.default, str | int | float | tuple | None)
        return "required" if x.default is x.empty else repr(x.default) if is_plain else "optional"

    # A pydantic model has its signature only once it is built.
    getattr(function, "model_rebuild", bool)()
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:  # An exception that takes what its built-in base does.
        return []
    return [[x.name, x.kind.name, default(x)] for x in found]


def python_names():
    names = {}
    for path, listed in DOCUMENTED.items():
        module = import_module(path)
        for name in listed or module.__all__:
            value = getattr(module, name)
            names[f"{path}:{name}"] = parameters(value)
            for base in value.__mro__[::-1] if inspect.isclass(value) else ():
                own = vars(base) if base.__module__.startswith("spacy_discourse") else ()
                for member in (x for x in own if not x.startswith(("_", "model_"))):
                    found = getattr(value, member)
                    names[f"{path}:{name}.{member}"] = parameters(found) if callable(found) else []
    return names


def registered_functions():
    return {
        f"{point.group}:{point.name}": parameters(point.load())
        for point in distribution("spacy-discourse").entry_points
        if point.group.startswith("spacy_") and point.group != "spacy_factories"
        if not point.group.startswith("spacy_discourse")
    }


def factories():
    nlp = spacy.blank("en")
    points = distribution("spacy-discourse").entry_points.select(group="spacy_factories")
    return {point.name: nlp.get_factory_meta(point.name).default_config or {} for point in points}


def extensions():
    return {
        f"{kind.__name__}._.{name}": kind.get_extension(name)[3] is not None
        for kind, owner in ((Doc, "doc"), (Span, "span"), (Token, "token"))
        for name in getattr(spacy.tokens.underscore.Underscore, f"{owner}_extensions")
        if name != "trf_data"
    }


def _choices(hint):
    if isinstance(hint, EnumType):
        return [member.value for member in hint]
    return [choice for part in get_args(hint) for choice in _choices(part)]


def commands():
    from spacy_discourse.cli import app

    def walk(command, path):
        for name, child in getattr(command, "commands", {}).items():
            yield from walk(child, [*path, name])
        if not hasattr(command, "commands"):
            arguments = [x for x in command.params if x.param_type_name == "argument"]
            described = {"arguments": len(arguments)}
            for option in (x for x in command.params if x not in arguments):
                choices = _choices(get_type_hints(command.callback)[option.name])
                for flag in (*option.opts, *option.secondary_opts):
                    described[flag] = dict.fromkeys(choices, True)
            yield " ".join(path), described

    return dict(walk(typer.main.get_command(app), []))


def project(root):
    found = srsly.read_yaml(root / "project.yml")
    steps = [*found["workflows"], *(command["name"] for command in found["commands"])]
    return {"vars": dict.fromkeys(found["vars"], True), "steps": dict.fromkeys(steps, True)}


def config_paths(root):
    """The settings under `paths` of each training config."""
    configs = {x.relative_to(root).as_posix(): x for x in sorted(root.glob("configs/**/*.cfg"))}
    return {
        name: dict.fromkeys(spacy.util.load_config(file)["paths"], True)
        for name, file in configs.items()
    }
