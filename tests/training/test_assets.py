"""Unpacking and checking the downloads."""

import json
import re
import zipfile
from pathlib import Path

import pytest
from weasel.cli.assets import fetch_asset

from spacy_discourse import DiscourseError
from spacy_discourse.training.assets import check_assets, checksum


def test_downloads_are_unpacked_and_checked(tmp_path):
    (tmp_path / "original").write_text("one\n")
    files = dict.fromkeys(["a.txt", "sub/b.txt"], checksum(tmp_path / "original"))
    manifest = tmp_path / "manifest.json"
    asset = {"folder": "toy", "in_archive": "data/", "files": files}
    manifest.write_text(json.dumps({"assets": {"toy": asset}}))
    with zipfile.ZipFile(tmp_path / "toy.zip", "w") as archive:
        for name in files:
            archive.writestr(f"repository-abc123/data/{name}", "one\n")
    assert check_assets(tmp_path, manifest, tmp_path) == 2
    (tmp_path / "toy.zip").unlink()
    (tmp_path / "toy" / "a.txt").write_text("two\n")
    (tmp_path / "toy" / "sub" / "b.txt").unlink()
    with pytest.raises(DiscourseError, match=r"toy lacks .*b\.txt\ntoy differs .*a\.txt"):
        check_assets(tmp_path, manifest, tmp_path)


def write_archive(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(f"repository-abc123/{name}", text)


TEXT = " ".join(map(str, range(500)))
FAULTS = {
    "cut off": lambda zip: zip.write_bytes(zip.read_bytes()[:-40]),
    "an error page": lambda zip: zip.write_text("<html>Too many requests</html>"),
    "corrupt inside": lambda zip: zip.write_bytes(
        (x := zip.read_bytes())[:55] + bytes(50) + x[105:]
    ),
    "lacks a file": lambda zip: write_archive(zip, {"a.txt": TEXT}),
    "another version": lambda zip: write_archive(zip, {"a.txt": TEXT, "b.txt": "Other"}),
    "a changed file": lambda zip: zip.with_name("a.txt").write_text("Edited"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_doing_what_the_error_says_mends_a_bad_download(tmp_path, fault):
    write_archive(tmp_path / "remote.zip", {"a.txt": TEXT, "b.txt": TEXT})
    (tmp_path / "original").write_text(TEXT)
    files = dict.fromkeys(["a.txt", "b.txt"], checksum(tmp_path / "original"))
    manifest, folder = tmp_path / "manifest.json", tmp_path / "assets"
    manifest.write_text(
        json.dumps({"assets": {"toy": {"folder": "", "in_archive": "", "files": files}}})
    )

    def download():
        fetch_asset(tmp_path, str(tmp_path / "remote.zip"), folder / "toy.zip")

    download()
    FAULTS[fault](folder / "toy.zip")
    with pytest.raises(DiscourseError, match="Run `spacy project assets`") as error:
        check_assets(folder, manifest, folder)
    (named,) = re.findall(r"^  (.+)$", str(error.value).partition("First delete:")[2], re.MULTILINE)
    Path(named).unlink()
    download()
    assert check_assets(folder, manifest, folder) == 2
