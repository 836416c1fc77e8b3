"""Connected components and their measurements."""

import ctypes as c
import threading
import weakref
from typing import Any, TypeVar

from ._arrays import Given
from ._library import ON_GPU, ON_HOST, BorrowedTable, Table, library

ArrayT = TypeVar("ArrayT")
_NO_WAIT = -1  # DLPack's stream for an array that needs no waiting for.


class _Labeler:
    def __init__(self, on_gpu: bool) -> None:
        self.handle, stream = c.c_void_p(), c.c_void_p()
        library.voxscope_labeler_create(ON_GPU if on_gpu else ON_HOST, c.byref(self.handle))
        destroy = weakref.finalize(self, library.voxscope_labeler_destroy, self.handle)
        destroy.atexit = False  # type: ignore[misc]  # Another thread may still be at work then.
        library.voxscope_labeler_stream(self.handle, c.byref(stream))
        self.stream = stream.value


class _Labelers(threading.local):
    """Each thread has its own, so threads work side by side."""

    def __init__(self) -> None:
        self.made: dict[bool, _Labeler] = {}

    def of(self, array: Given) -> _Labeler:
        if array.on_gpu not in self.made:
            self.made[array.on_gpu] = _Labeler(array.on_gpu)
        return self.made[array.on_gpu]


_labelers = _Labelers()


def label(mask: ArrayT, connectivity: int = 8) -> tuple[ArrayT, int]:
    """Numbers the connected elements that are not 0, in the order that scipy.ndimage.label does.

    Args:
        mask: bool or integers, as y, x or z, y, x, with any strides.
        connectivity: 4 or 8 in 2D. In 3D it is 6, 18 or 26, and 4 means 6 and 8 means 26.

    Returns:
        The labels as int32, in the mask's library and on its device, and their number.
    """
    given = Given(mask, "mask", floats=False)
    if connectivity not in (4, 8, 6, 18, 26):
        raise ValueError(
            f"connectivity {connectivity!r} is not valid; give 4 or 8 in 2D, and 6, 18 or 26 in 3D"
        )
    labeler = _labelers.of(given)
    # Made first, so that the wait for the mask covers whatever last used this memory.
    labels = given.new_labels(given.array.shape)
    count = c.c_uint32()
    library.voxscope_label(
        labeler.handle,
        given.pointer(labeler.stream),
        int(connectivity),
        labels.pointer(_NO_WAIT),
        c.byref(count),
    )
    return labels.array, count.value


def _measure(labels: Given, image: Any) -> Table:
    values = None if image is None else Given(image, "image")
    if values and values.on_gpu != labels.on_gpu:
        raise ValueError("the labels and the image must both be on the GPU, or both on the host")
    labeler = _labelers.of(labels)
    table = BorrowedTable()
    library.voxscope_measure(
        labeler.handle,
        labels.pointer(labeler.stream),
        values and values.pointer(labeler.stream),
        c.byref(table),
    )
    return table.copy()


def measure(labels: Any, image: Any = None) -> Table:
    """Measures each label that occurs, but 0.

    Args:
        labels: bool, or integers from 0 to 2**32 - 2, in 2D or 3D.
        image: integers or floats of the same shape, or with a last axis of RGB or RGBA.

    Returns:
        NumPy columns: `id`, `area` or `voxels`, the centroid, the box and, in 2D, the ellipse. An image
        adds the mean, least, greatest and total intensity, or for colour the mean `red`, `green` and `blue`.
    """
    given = Given(labels, "labels", floats=False)
    shape = tuple(labels.shape)
    image_shape = shape if image is None else tuple(Given(image, "image").array.shape)
    if image_shape == shape:
        return _measure(given, image)
    if image_shape not in ((*shape, 3), (*shape, 4)):
        raise ValueError(f"the labels have the shape {shape} and the image {image_shape}")
    table: Table = {}
    for channel, name in enumerate(("red", "green", "blue")):
        columns = _measure(given, image[..., channel])
        table |= {key: column for key, column in columns.items() if not key.endswith("_intensity")}
        table[name] = columns["mean_intensity"]
    return table


def release_memory() -> None:
    """Frees the working memory that `label` and `measure` keep for this thread's next call."""
    _labelers.made.clear()
