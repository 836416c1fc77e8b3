"""Counts balls in a volume, and then tracks a square through frames."""

import numpy as np

import voxscope

z, y, x = np.indices((40, 40, 80))
volume = sum(
    np.exp(-((z - 20) ** 2 + (y - 20) ** 2 + (x - at) ** 2) / spread) for at, spread in ((20, 100), (60, 50))
)
labels, count = voxscope.label(np.greater(volume, 0.5), connectivity=26)
table = voxscope.measure(labels, volume)
print(f"{count} balls of {table['voxels'].tolist()} voxels, at x = {table['x'].tolist()}")

engine = voxscope.Engine(classes=["red=hsv:170-10,100-255,50-255"])
for left in (4, 12, 20):
    frame = np.zeros((48, 64, 3), np.uint8)
    frame[10:18, left : left + 8] = (255, 0, 0)
    rows = engine.push(frame)
    print(f"{rows['class'][0]} track {rows['track'][0]} at {rows['x'][0]}, {rows['y'][0]}")
