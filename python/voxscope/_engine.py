"""The whole engine: frames in, and segments, tracks and pictures out."""

import ctypes as c
import math
import os
import threading
import warnings
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._arrays import Given
from ._library import BorrowedTable, Table, library

Order = Literal["rgb", "bgr"]
Value = str | bool | int | float | tuple[float, float] | list[str]

_SHIPPED = Path(__file__).with_name("presets")
_VOXEL_TYPES = ("u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8")


def presets() -> list[str]:
    """The names of the presets that come with the package."""
    return sorted(file.stem for file in _SHIPPED.glob("*.json"))


def _preset_file(name: str | os.PathLike[str]) -> Path:
    own = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "voxscope"
    for file in (Path(name), own / f"{name}.json", _SHIPPED / f"{name}.json"):
        if file.is_file():
            return file
    raise ValueError(f"{name}: there is no such preset; give a file, {', '.join(presets())}")


def _text(value: Value) -> bytes:
    text = ":".join(map(str, value)) if isinstance(value, tuple) else str(value)
    if "\0" in text:
        raise ValueError(f"{text!r} holds a null character")
    return os.fsencode(text.lower() if isinstance(value, bool) else text)


def _order(name: Order) -> int:
    if name not in ("rgb", "bgr"):
        raise ValueError(f'order {name!r} is not valid; give "rgb" or "bgr"')
    return 5 if name == "rgb" else 3


def _matrix(pose: Any) -> "c.Array[c.c_double]":
    rows = np.array(pose.tolist() if hasattr(pose, "tolist") else pose, float)
    if rows.shape != (4, 4):
        raise ValueError(f"pose has the shape {rows.shape}; give a 4x4 matrix")
    return (c.c_double * 16)(*rows.flat)


class Engine:
    """Segments, measures, tracks and draws frames as the program does, on the GPU if there is one.

    Args:
        preset: a preset's file, or the name of a shipped one or of one saved from the window.
        settings: as `set` takes them.
    """

    def __init__(self, preset: str | os.PathLike[str] | None = None, **settings: Value) -> None:
        self._lock = threading.RLock()
        self._handle = c.c_void_p()
        self._warned: list[str] = []
        self._frame = Given(np.empty(0), "frame")  # Like the latest input.
        self._volume_shape: tuple[int, ...] | None = None
        if preset is None:
            library.voxscope_create(None, c.byref(self._handle))
        else:
            library.voxscope_create_from_file(os.fsencode(_preset_file(preset)), c.byref(self._handle))
        self._destroy = weakref.finalize(self, library.voxscope_destroy, self._handle)
        self._destroy.atexit = False  # type: ignore[misc]
        with self._in_use():
            self._set(settings)

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the engine's memory now."""
        with self._lock:
            self._destroy()

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        """Holds the engine for one public call, and then raises what it has newly warned of."""
        with self._lock:
            if not self._destroy.alive:
                raise ValueError("the engine is closed")
            yield
            earlier, self._warned = self._warned, self._lines("warnings")
            news = [line for line in self._warned if line not in earlier]
        for line in news:
            warnings.warn(line, RuntimeWarning, stacklevel=4)

    def _call(self, name: str, *arguments: object) -> Any:
        return getattr(library, "voxscope_" + name)(self._handle, *arguments)

    def _lines(self, name: str) -> list[str]:
        return str(self._call(name).decode(errors="replace")).splitlines()

    def _pointer(self, array: Given) -> int:
        stream = c.c_void_p()
        if array.on_gpu:
            self._call("engine_stream", c.byref(stream))
        return array.pointer(stream.value)

    def set(self, **settings: Value) -> None:
        """Changes settings, named as their flags: `min_area=30, range=(128, 255), classes=[...]`.

        They choose a segment mode as they do on the command line, unless `segment` is given.
        """
        with self._in_use():
            self._set(settings)

    def _set(self, settings: dict[str, Value]) -> None:
        names: list[bytes] = []
        values: list[bytes | None] = []
        for name, value in settings.items():
            items = [_text(item) for item in value] if isinstance(value, list) else [_text(value)]
            values += items or [None]
            flag = _text("class" if name == "classes" else name.replace("_", "-"))
            names += [flag] * (len(values) - len(names))
        texts = c.c_char_p * len(names)
        self._call("set_flags", len(names), texts(*names), texts(*values))

    def push(
        self,
        frame: Any,
        order: Order = "rgb",
        time_s: float | None = None,
        *,
        labels: Any = None,
        depth: Any = None,
        pose: Any = None,
    ) -> Table:
        """Segments, measures and tracks the next frame, and returns its `table`.

        Args:
            frame: y, x and perhaps 3 or 4 channels. Integers lie in 0 to 65535.
            order: of the channels. OpenCV's is "bgr".
            time_s: its time. Without it, frames are counted at the `fps` setting, or at 30 a second.
            labels: y, x of whole numbers from a model. Each value but 0 is one segment, and its `mask_value`.
            depth: y, x of floats in metres or integers in millimetres, unless `depth_scale` is set.
            pose: a 4x4 matrix from the camera (x right, y down, z forwards) to the world, in metres.
        """
        given = Given(frame, "frame")
        planes = [
            None if array is None else Given(array, name)
            for name, array in (("labels", labels), ("depth", depth))
        ]
        matrix = None if pose is None else _matrix(pose)
        with self._in_use():
            pointers = [plane and self._pointer(plane) for plane in planes]
            when = math.nan if time_s is None else time_s
            self._call("push_arrays", self._pointer(given), _order(order), when, *pointers, matrix)
            self._frame, self._volume_shape = given, None
            return self._table()

    def load(self, volume: NDArray[Any], spacing: Sequence[float] = (1, 1, 1)) -> Table:
        """Takes a NumPy volume of z, y, x in place of frames, and returns the `table` of its objects.

        Args:
            volume: `range` is in its own values.
            spacing: a voxel's sides along z, y and x.
        """
        given = Given(volume, "volume")
        if not isinstance(volume, np.ndarray) or volume.ndim != 3 or len(spacing) != 3:
            raise ValueError("give a NumPy volume of 3 dimensions, and 3 sides for its spacing")
        dtype = np.dtype(np.uint8) if volume.dtype == bool else volume.dtype.newbyteorder("=")
        voxels = np.ascontiguousarray(volume, dtype)
        kind, sides = _VOXEL_TYPES.index(dtype.str[1:]), (c.c_float * 3)(*spacing[::-1])
        with self._in_use():
            self._call("push_volume", voxels.ctypes.data, *voxels.shape[::-1], kind, sides)
            self._frame, self._volume_shape = given, voxels.shape
            self._set({"3d": True, "view": "volume"})
            return self._table()

    def set_reference(self, frame: Any, order: Order = "rgb") -> None:
        """Gives the empty scene that frames are compared with, such as their median."""
        given = Given(frame, "frame")
        with self._in_use():
            self._call("set_reference", self._pointer(given), _order(order))

    def preview(self, frames: Sequence[Any], order: Order = "rgb") -> None:
        """Gives some frames from all over the sequence that comes next, to find `auto` and `median` from."""
        given = [Given(frame, "frame") for frame in frames]
        with self._in_use():
            pointers = (c.c_void_p * len(given))(*map(self._pointer, given))
            self._call("preview", pointers, len(given), _order(order))

    def restart(self) -> None:
        """Makes the next frame the first of a new sequence, with new tracks and a new scan."""
        with self._in_use():
            self._call("restart")

    def table(self) -> Table:
        """The columns of `voxscope analyze` for the latest input under the present settings, in NumPy."""
        with self._in_use():
            return self._table()

    def landmarks(self) -> Table:
        """With `segment="people"`: a row for each point of each person's pose, face and hands."""
        with self._in_use():
            return self._table("read_landmarks")

    def _table(self, reader: str = "read_table") -> Table:
        table = BorrowedTable()
        self._call(reader, c.byref(table))
        return table.copy()

    def _size(self) -> tuple[int, int]:
        width, height = c.c_int32(), c.c_int32()
        self._call("label_size", c.byref(width), c.byref(height))
        return width.value, height.value

    def labels(self) -> Any:
        """Each pixel's `id` as int32, in the library of the latest input and on its device."""
        with self._in_use():
            labels = self._frame.new_labels(self._volume_shape or self._size()[::-1])
            self._call("read_label_array", self._pointer(labels))
            return labels.array

    def render(self, width: int = 1280, height: int = 720) -> NDArray[np.uint8]:
        """Draws the `view` setting, as a NumPy array of y, x and RGBA."""
        picture = np.empty((height, width, 4), np.uint8)
        with self._in_use():
            self._call("render", picture.ctypes.data, width, height, 4 * width)
        return picture

    def export(self, file: str | os.PathLike[str]) -> None:
        """Writes the `view` setting's scene as `voxscope export` does, in the format of its extension."""
        with self._in_use():
            self._call("export", _text(os.fspath(file)))

    @property
    def backend(self) -> str:
        """Where the work runs: "cuda" or "cpu"."""
        with self._in_use():
            return self._lines("backend")[0]

    @property
    def chosen(self) -> dict[str, str]:
        """What was found for the settings that are `auto`. `set(**chosen)` pins it."""
        with self._in_use():
            words = " ".join(self._lines("chosen")).replace("=", " ").split()
        return {flag[2:].replace("-", "_"): text for flag, text in zip(words[::2], words[1::2], strict=True)}

    @property
    def problems(self) -> list[str]:
        """The fallbacks, warnings and notes so far."""
        with self._in_use():
            return self._lines("problems")
