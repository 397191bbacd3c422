"""Unpacks the downloaded corpora, and checks every file against the manifest.

`spacy project assets` exits with 0 after a failed download or a wrong checksum, so it cannot.
"""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from ..errors import DiscourseError
from ..files import located, read_bytes
from .atomic import write_atomically

GENERAL = "general"
_LISTED = 5


def check_assets(
    folder: Path, manifest: Path, downloads: Path, groups: Collection[str] = (GENERAL,)
) -> int:
    """Unpack the files that are missing, and check them all. No file is overwritten or deleted.

    Args:
        folder: Where the corpora are, or are to go.
        manifest: Lists each corpus's files, with their checksums.
        downloads: Where `spacy project assets` put the archives.
        groups: Which of the manifest's groups to check.

    Returns:
        How many files were checked.

    Raises:
        DiscourseError: A file is missing or changed, or a download is damaged. The message says
            what to delete, since `spacy project assets` never replaces a file that exists.
    """
    with located(manifest, None):
        assets = json.loads(read_bytes(manifest))["assets"]
    known = {asset.get("group", GENERAL) for asset in assets.values()}
    if unknown := sorted(set(groups) - known):
        raise DiscourseError(
            f"{manifest} has no group {unknown[0]!r}, only {', '.join(sorted(known))}."
        )
    assets = {name: x for name, x in assets.items() if x.get("group", GENERAL) in groups}
    problems: list[str] = []
    to_delete: list[Path] = []
    for name, asset in assets.items():
        root, files = folder / asset["folder"], asset["files"]
        archive = downloads / f"{asset.get('archive', name)}.zip"
        missing = {file: files[file] for file in files if not (root / file).is_file()}
        if missing and archive.exists():
            _unpack(archive, asset["in_archive"], missing, root)
            missing = {file: files[file] for file in missing if not (root / file).is_file()}
            if missing:
                problems.append(f"{archive} is damaged, or is not the archive of {name}")
                to_delete.append(archive)
        changed = [f for f in files if f not in missing and checksum(root / f) != files[f]]
        if len(missing) == len(files):
            problems.append(f"{name} is missing: expected {len(files)} files in {root}")
        else:
            problems += _describe(name, "lacks", root, list(missing))
        problems += _describe(name, "differs from the manifest in", root, changed)
        to_delete += [root / file for file in changed]
    if problems:
        command = "spacy project assets" + " --extra" * (set(groups) != {GENERAL})
        if to_delete:
            problems += ["First delete:", *(f"  {path}" for path in dict.fromkeys(to_delete))]
        raise DiscourseError(
            "\n".join(problems) + f"\nRun `{command}` to download the corpora, and then this "
            "step again. Or name a folder that holds them with --vars.assets FOLDER."
        )
    return sum(len(asset["files"]) for asset in assets.values())


def checksum(path: Path) -> str:
    return _checksum_of(read_bytes(path))


def _checksum_of(data: bytes) -> str:
    # Git may have changed the line ends on checkout.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _describe(name: str, fault: str, root: Path, files: list[str]) -> list[str]:
    lines = [f"{name} {fault} {root / file}" for file in files[:_LISTED]]
    return lines + [f"{name} {fault} {len(files) - _LISTED} more files"] * (len(files) > _LISTED)


def _unpack(archive: Path, inner_folder: str, checksums: Mapping[str, str], root: Path) -> None:
    """Write those of the files that the archive holds whole, and as the manifest has them."""
    with suppress(zipfile.BadZipFile, zlib.error, EOFError), zipfile.ZipFile(archive) as zipped:
        # Each archive has one top folder, named after its repository and commit.
        members = {member.partition("/")[2]: member for member in zipped.namelist()}
        for file, expected in checksums.items():
            if member := members.get(inner_folder + file):
                data = zipped.read(member)
                if _checksum_of(data) == expected:
                    write_atomically(root / file, data)
