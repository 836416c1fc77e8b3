"""libvoxscope's declarations. ctypes releases the GIL during each call."""

import ctypes as c
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = dict[str, NDArray[Any]]
"""Columns by name, as pandas.DataFrame takes them."""

ON_HOST, ON_GPU = 1, 2


class Array(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("device_type", c.c_int32),
        ("device_id", c.c_int32),
        ("dimensions", c.c_int32),
        ("type_code", c.c_uint8),
        ("type_bits", c.c_uint8),
        ("type_lanes", c.c_uint16),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
    )


class _Column(c.Structure):
    _fields_ = (
        ("name", c.c_char_p),
        ("kind", c.c_int32),
        ("numbers", c.POINTER(c.c_double)),
        ("texts", c.POINTER(c.c_char_p)),
    )


class BorrowedTable(c.Structure):
    _fields_ = (("row_count", c.c_size_t), ("column_count", c.c_size_t), ("columns", c.POINTER(_Column)))

    def copy(self) -> Table:
        whole, text = 0, 2
        table: Table = {}
        for column in self.columns[: self.column_count]:
            name = column.name.decode()
            if column.kind == text:
                table[name] = np.array([cell.decode() for cell in column.texts[: self.row_count]], str)
            else:
                numbers = np.frombuffer(c.string_at(column.numbers, 8 * self.row_count))
                table[name] = numbers.astype(np.int64 if column.kind == whole else np.float64)
        return table


library = c.CDLL(str(Path(__file__).with_name("libvoxscope.so")))


def _check(status: int) -> None:
    if status != 0:
        kind = {1: ValueError, 4: MemoryError}.get(status, RuntimeError)
        raise kind(library.voxscope_last_error().decode(errors="replace"))


def _declare() -> None:
    types = {"p": c.c_void_p, "s": c.c_char_p, "i": c.c_int32, "n": c.c_ssize_t, "d": c.c_double}
    for results, functions in (
        (c.c_char_p, {"version": "", "last_error": "", "backend": "p", "problems": "p", "warnings": "p"}),
        (c.c_char_p, {"chosen": "p"}),
        (_check, {"preview": "ppni"}),
        (None, {"destroy": "p", "labeler_destroy": "p"}),
        (_check, {"create": "sp", "create_from_file": "sp", "set_flags": "pnpp", "restart": "p"}),
        (_check, {"engine_stream": "pp", "push_volume": "ppiiiip", "render": "ppiin"}),
        (_check, {"set_reference": "ppi", "read_table": "pp", "read_label_array": "pp", "label_size": "ppp"}),
        (_check, {"read_landmarks": "pp"}),
        (_check, {"push_arrays": "ppidppp", "export": "ps"}),
        (_check, {"labeler_create": "ip", "labeler_stream": "pp", "label": "ppipp", "measure": "pppp"}),
    ):
        for name, arguments in functions.items():
            function = getattr(library, "voxscope_" + name)
            function.argtypes = [types[letter] for letter in arguments]
            function.restype = results


_declare()
