"""Finds the red and the blue objects in a generated picture, through ctypes alone."""

import ctypes as c
import json

RGB8 = 5
WIDTH, HEIGHT = 64, 48
NAMES = ["red", "blue"]
PRESET = {
    "version": 1,
    "segment": "classes",
    "class": ["red=hsv:170-10,100-255,50-255", "blue=hsv:110-130,100-255,50-255"],
}


class Segment(c.Structure):
    _fields_ = (
        ("id", c.c_uint32),
        ("track", c.c_uint32),
        ("class_index", c.c_int32),
        ("area", c.c_uint32),
        *((name, c.c_int32) for name in ("left", "top", "width", "height")),
        *((name, c.c_double) for name in ("x", "y", "red", "green", "blue")),
        *((name, c.c_double) for name in ("major", "minor", "angle")),
    )


lib = c.CDLL("libvoxscope.so.1")
lib.voxscope_last_error.restype = c.c_char_p


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(lib.voxscope_last_error().decode())


def picture() -> bytes:
    pixels = bytearray(WIDTH * HEIGHT * 3)
    for left, colour in ((4, b"\xff\0\0"), (24, b"\0\0\xff"), (44, b"\xc8\0\x14")):
        for y in range(10, 18):
            start = (y * WIDTH + left) * 3
            pixels[start : start + 8 * 3] = colour * 8
    return bytes(pixels)


def main() -> None:
    engine = c.c_void_p()
    check(lib.voxscope_create(json.dumps(PRESET).encode(), c.byref(engine)))
    stride = c.c_ssize_t(WIDTH * 3)
    check(lib.voxscope_push_frame(engine, picture(), WIDTH, HEIGHT, stride, RGB8))

    count = c.c_size_t()
    check(lib.voxscope_read_segments(engine, None, count, c.byref(count)))
    segments = (Segment * count.value)()
    check(lib.voxscope_read_segments(engine, segments, count, c.byref(count)))
    for s in segments:
        print(f"{NAMES[s.class_index]}: area {s.area} at {s.x}, {s.y}")
    lib.voxscope_destroy(engine)


if __name__ == "__main__":
    main()
