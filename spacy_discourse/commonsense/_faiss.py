"""FAISS, imported after PyTorch. Import it only from here.

Each brings its own OpenMP, and on macOS the other order crashes.
"""

import torch  # noqa: F401

# isort: split
import faiss

__all__ = ["faiss"]
