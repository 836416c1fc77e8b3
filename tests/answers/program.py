"""Runs the program that VOXSCOPE names, in a scratch folder."""

import csv
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import tifffile


def column(rows, name):
    return np.array([float(row[name] or "nan") for row in rows])


def squares(paths, shape=(60, 100)):
    """A stack with a 5x5 square at each (x, y) of each frame's list."""
    stack = np.zeros((len(paths), *shape), np.uint8)
    for frame, centres in zip(stack, paths, strict=True):
        for x, y in centres:
            frame[y - 2 : y + 3, x - 2 : x + 3] = 200
    return stack


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, array, **options):
        (self.folder / name).parent.mkdir(exist_ok=True)
        tifffile.imwrite(self.folder / name, array, photometric="minisblack", **options)

    def run_program(self, words, status=0):
        command = [os.environ["VOXSCOPE"], *words.split()]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def analyze(self, words):
        return list(csv.DictReader(self.run_program("analyze " + words).stdout.splitlines()))

    def table(self, name):
        return list(csv.DictReader((self.folder / name).read_text().splitlines()))

    def labels(self, words):
        self.analyze(words + " --labels labels.tif")
        return tifffile.imread(self.folder / "labels.tif")

    def refuses(self, words, status, message):
        self.assertIn(message, self.run_program(words, status).stderr)
