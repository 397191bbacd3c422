"""Copies in the components that this folder links to, so that the built package is whole.

Where links are not allowed, as on Windows, git writes a text file that holds the target.
"""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist

COMPONENTS = ("tok2vec", "parser", "kg_attributer")


def copy_linked_components(destination: Path) -> None:
    for link in map(Path, COMPONENTS):
        if not link.is_symlink() and not link.is_file():
            continue
        target = link.readlink() if link.is_symlink() else Path(link.read_text("utf-8").strip())
        if not target.is_dir():
            raise SystemExit(
                f"error: {link.absolute()} links to {target}, which is missing. "
                "Install this pipeline from a whole checkout of the repository."
            )
        # setuptools may have put hard links to the originals here.
        shutil.rmtree(destination / link, ignore_errors=True)
        shutil.copytree(target, destination / link)


class BuildPy(build_py):
    def run(self) -> None:
        super().run()
        if self.editable_mode:
            return
        package = Path(self.build_lib, self.packages[0])
        copy_linked_components(package)
        # This folder is the package, so setuptools takes this file for one of its modules.
        (package / "setup.py").unlink(missing_ok=True)


class Sdist(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        copy_linked_components(Path(base_dir))


setup(cmdclass={"build_py": BuildPy, "sdist": Sdist})
