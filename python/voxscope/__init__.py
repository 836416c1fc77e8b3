"""Labels, measures and tracks objects in pictures and volumes.

NumPy arrays are worked on by the CPU. CuPy and PyTorch arrays on the GPU stay there.
"""

from ._engine import Engine, presets
from ._labels import label, measure, release_memory
from ._library import Table, library

__all__ = ["Engine", "Table", "label", "measure", "presets", "release_memory"]
__version__: str = library.voxscope_version().decode()
