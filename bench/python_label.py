"""Times voxscope.label beside CuPy's, from Python in one process.

python3 bench/python_label.py PHOTO
"""

import sys
import time
from collections.abc import Callable

import cupy
import numpy as np
from cupyx.scipy import ndimage
from PIL import Image

import voxscope


def median_us(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats + 5):
        start = time.perf_counter()
        work()
        cupy.cuda.runtime.deviceSynchronize()
        times.append(time.perf_counter() - start)
    return float(np.median(times[5:])) * 1e6


def compare(name: str, mask: cupy.ndarray, repeats: int) -> None:
    structure = np.ones((3,) * mask.ndim, bool)
    if not cupy.array_equal(voxscope.label(mask)[0], ndimage.label(mask, structure)[0]):
        sys.exit(f"{name}: the labels differ")
    own = median_us(lambda: voxscope.label(mask), repeats)
    peer = median_us(lambda: ndimage.label(mask, structure), repeats)
    print(f"{name:<16} voxscope {own:8.1f} us   CuPy {peer:8.1f} us   {peer / own:.1f} times")


grey = np.asarray(Image.open(sys.argv[1]).convert("L"))[:1080, :1920]
compare("photo/1080p", cupy.asarray(grey > np.median(grey)), 300)
z, y, x = cupy.ogrid[:512, :512, :512]
compare("volume/512", cupy.sin(x / 5) + cupy.sin(y / 6) + cupy.sin(z / 7) > 0, 20)
