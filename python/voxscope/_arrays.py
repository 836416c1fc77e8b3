"""Hands the arrays of NumPy, CuPy and PyTorch to the library without copying them."""

import ctypes as c
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np

from ._library import ON_HOST, Array

_capsule_pointer = c.PYFUNCTYPE(c.c_void_p, c.py_object, c.c_char_p)(("PyCapsule_GetPointer", c.pythonapi))
_CODES = {"i": 0, "u": 1, "f": 2, "b": 6}
_INTEGERS = {"bool"} | {f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
_kinds: dict[Any, str] = {}  # By dtype, since their names are slow to make.
_HERE = nullcontext()


def _is_of(array: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(array, getattr(sys.modules[module], name))


class Given:
    """An array that has been checked, and that outlives the pointers taken from it."""

    def __init__(self, array: Any, name: str, floats: bool = True) -> None:
        self.is_torch = self.on_gpu = False
        if _is_of(array, "cupy", "ndarray"):
            self.on_gpu = True
        elif _is_of(array, "torch", "Tensor"):
            array = array.detach()
            self.is_torch, self.on_gpu = True, array.is_cuda
        elif isinstance(array, np.ma.MaskedArray):
            raise TypeError(f"{name} is a masked array; say what its gaps are with .filled()")
        elif not isinstance(array, np.ndarray):
            raise TypeError(f"{name} must be an array of NumPy, CuPy or PyTorch, not {type(array).__name__}")
        self.array = array
        dtype = array.dtype
        if dtype not in _kinds:
            _kinds[dtype] = str(dtype).removeprefix("torch.") if self.is_torch else dtype.name
        self.kind = kind = _kinds[dtype]
        if kind not in _INTEGERS and not (floats and kind in ("float32", "float64")):
            wanted = "bool, integers, float32 or float64" if floats else "bool or integers, as in image > 0.5"
            raise TypeError(f"{name} holds {kind}; give {wanted}")

    def _own_device(self) -> Any:
        """Its library allocates and waits on the current GPU, which need not be the first."""
        if not self.on_gpu:
            return _HERE
        if self.is_torch:
            cuda = sys.modules["torch"].cuda
            return cuda.device(self.array.device) if cuda.current_device() else _HERE
        return self.array.device if sys.modules["cupy"].cuda.runtime.getDevice() else _HERE

    def new_labels(self, shape: Sequence[int]) -> "Given":
        """An int32 array of the same library, on the same device."""
        if self.is_torch:
            return Given(self.array.new_empty(shape, dtype=sys.modules["torch"].int32), "labels")
        with self._own_device():
            return Given((sys.modules["cupy"] if self.on_gpu else np).empty(shape, np.int32), "labels")

    def pointer(self, stream: int | None) -> int:
        """Of its voxscope_array. `stream` first waits for the work that its own library has enqueued."""
        if self.on_gpu or self.is_torch:
            return self._exported(stream if self.on_gpu else None)
        # NumPy's own DLPack refuses arrays that are read-only.
        array = np.require(self.array, self.array.dtype.newbyteorder("="), "A")
        sides = c.c_int64 * array.ndim
        strides = sides(*(stride // array.itemsize for stride in array.strides))
        kind = _CODES[array.dtype.kind], 8 * array.itemsize, 1
        described = Array(array.ctypes.data, ON_HOST, 0, array.ndim, *kind, sides(*array.shape), strides)
        self._owner: Any = array, described
        return c.addressof(described)

    def _exported(self, stream: int | None) -> int:
        array = self.array
        if self.kind == "bool":  # Older versions' DLPack has no such type, so it passes as bytes.
            array = array.view(sys.modules["torch"].uint8 if self.is_torch else np.uint8)
        with self._own_device():
            self._owner = array.__dlpack__(stream=stream)
        address: int = _capsule_pointer(self._owner, b"dltensor")
        if self.kind == "bool":
            Array.from_address(address).type_code = _CODES["b"]
        return address
