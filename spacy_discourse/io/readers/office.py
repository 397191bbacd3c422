"""What Word's and Excel's files share: each is a zip archive of XML."""

import zipfile
from typing import BinaryIO

from .common import check_size

_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".emf", ".wmf", ".mp4", ".bin")
# Markup packs far better than pictures do.
_BEST_PACKING_OF_MEDIA = 20


def check_unpacked_size(file: BinaryIO, limit: int, name: str) -> None:
    """Pictures do not count, as they are never unpacked. `zipfile` holds parts to their sizes."""
    with zipfile.ZipFile(file) as archive:
        size = sum(part.file_size for part in archive.infolist() if not _is_media(part))
    check_size(size, limit, name, "its unpacked size")
    file.seek(0)


def _is_media(part: zipfile.ZipInfo) -> bool:
    is_dense = part.file_size < _BEST_PACKING_OF_MEDIA * part.compress_size
    return is_dense and part.filename.lower().endswith(_MEDIA)
