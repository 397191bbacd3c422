"""Unpacks the downloaded corpora, and checks every file against the manifest.

`spacy project assets` exits with 0 after a failed download or a wrong checksum, so it cannot.
"""

import hashlib
import json
import zipfile
from collections.abc import Collection
from pathlib import Path

from ..errors import DiscourseError, FormatError
from ..files import located, read_bytes

GENERAL = "general"
_LISTED = 5


def check_assets(
    folder: Path, manifest: Path, downloads: Path, groups: Collection[str] = (GENERAL,)
) -> int:
    """Return how many files were checked. Files that exist are never overwritten."""
    with located(manifest, None):
        assets = json.loads(read_bytes(manifest))["assets"]
    known = {asset.get("group", GENERAL) for asset in assets.values()}
    if unknown := sorted(set(groups) - known):
        raise DiscourseError(
            f"{manifest} has no group {unknown[0]!r}, only {', '.join(sorted(known))}."
        )
    assets = {name: x for name, x in assets.items() if x.get("group", GENERAL) in groups}
    problems = []
    for name, asset in assets.items():
        root, files = folder / asset["folder"], asset["files"]
        archive = downloads / f"{asset.get('archive', name)}.zip"
        missing = [file for file in files if not (root / file).is_file()]
        if missing and archive.exists():
            _unpack(archive, asset["in_archive"], missing, root)
            missing = [file for file in missing if not (root / file).is_file()]
        changed = [f for f in files if f not in missing and checksum(root / f) != files[f]]
        if len(missing) == len(files):
            problems.append(f"{name} is missing: expected {len(files)} files in {root}")
        else:
            problems += _describe(name, "lacks", root, missing)
        problems += _describe(name, "differs from the manifest in", root, changed)
    if problems:
        command = "spacy project assets" + " --extra" * (set(groups) != {GENERAL})
        raise DiscourseError(
            "\n".join(problems) + f"\nRun `{command}` to download the corpora, or name "
            "a folder that holds them with --vars.assets FOLDER. Delete a changed file first."
        )
    return sum(len(asset["files"]) for asset in assets.values())


def checksum(path: Path) -> str:
    # Git may have changed the line ends on checkout.
    return hashlib.sha256(read_bytes(path).replace(b"\r\n", b"\n")).hexdigest()[:16]


def _describe(name: str, fault: str, root: Path, files: list[str]) -> list[str]:
    lines = [f"{name} {fault} {root / file}" for file in files[:_LISTED]]
    return lines + [f"{name} {fault} {len(files) - _LISTED} more files"] * (len(files) > _LISTED)


def _unpack(archive: Path, inner_folder: str, files: list[str], root: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as zipped:
            # Each archive has one top folder, named after its repository and commit.
            members = {member.partition("/")[2]: member for member in zipped.namelist()}
            for file in files:
                if member := members.get(inner_folder + file):
                    (root / file).parent.mkdir(parents=True, exist_ok=True)
                    (root / file).write_bytes(zipped.read(member))
    except zipfile.BadZipFile:
        raise FormatError(archive, None, "the download is damaged; fetch it again") from None
