"""A component's folder that is a symbolic link to the same folder of another pipeline.

Where links are not allowed, as on Windows, git writes a text file that holds the target. Only our
own components can follow such a file, so only their folders are shared.
"""

from pathlib import Path

from ..errors import FormatError


def is_link(folder: Path) -> bool:
    """Whether a component's folder is a symbolic link, or the text file that stands for one."""
    return folder.is_symlink() or folder.is_file()


def readable_folder(path: Path | str) -> Path:
    """The folder that holds a component's files: `path` itself, or the target of its link."""
    folder = Path(path)
    if not is_link(folder):
        return folder
    target = folder.readlink() if folder.is_symlink() else folder.read_text("utf-8").strip()
    if not (folder.parent / target).is_dir():
        raise FormatError(
            folder,
            None,
            f"this links to {target}, which is missing. Keep the repository's pipelines side by "
            "side, or make a whole copy of one with nlp.to_disk",
        )
    return folder.parent / target


def writable_folder(path: Path | str) -> Path:
    """Remove the link at `path`, if there is one, so that saving changes no other pipeline."""
    folder = Path(path)
    if is_link(folder):
        folder.unlink()
    return folder
