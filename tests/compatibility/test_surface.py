"""Programs and command lines written against a release keep working."""

import pytest
import srsly

from tests.compatibility import surface
from tests.compatibility.outputs import differences
from tests.helpers import RELEASE, ROOT


@pytest.fixture(params=sorted(RELEASE.parent.iterdir()), ids=lambda folder: folder.name)
def recorded(request):
    return srsly.read_json(request.param / "surface.json")


def broken_calls(before, now):
    """Why a call that fitted the parameters `before` may not fit those `now`."""
    places = {name: (i, kind, default) for i, (name, kind, default) in enumerate(now)}
    for i, (name, kind, default) in enumerate(before):
        if name not in places:
            yield f"{name} is gone"
            continue
        place, new_kind, new_default = places.pop(name)
        if kind != "KEYWORD_ONLY" and (place, new_kind) != (i, kind):
            yield f"{name} has moved"
        if default not in ("required", new_default):
            yield f"{name} has another default"
    for name, (_, kind, default) in places.items():
        if default == "required" and not kind.startswith("VAR_"):
            yield f"{name} is new and required"


@pytest.mark.parametrize("part", ["python_names", "registered_functions"])
def test_every_function_takes_the_calls_that_it_took(recorded, part):
    found = getattr(surface, part)()
    assert recorded[part].keys() <= found.keys()
    broken = {name: list(broken_calls(x, found[name])) for name, x in recorded[part].items()}
    assert {name: reasons for name, reasons in broken.items() if reasons} == {}


@pytest.mark.parametrize("part", ["factories", "extensions", "commands"])
def test_every_setting_extension_and_flag_is_still_there(recorded, part):
    assert list(differences(recorded[part], getattr(surface, part)())) == []


@pytest.mark.parametrize("part", ["project", "config_paths"])
def test_the_workflow_keeps_its_steps_and_paths(recorded, part):
    assert list(differences(recorded[part], getattr(surface, part)(ROOT))) == []
