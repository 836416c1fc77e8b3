#!/usr/bin/python3
"""Scores the laboratory presets against their references, and exits 1 if one falls short."""

import argparse
import csv
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import tifffile

Track = dict[int, tuple[float, float]]
"""Positions by frame."""


@dataclass
class Score:
    name: str
    value: float
    least: float
    most: float = np.inf


@dataclass
class Bench:
    command: list[str]
    lab: Path
    samples: Path
    scratch: Path

    def analyze(self, *arguments: str | Path) -> list[dict[str, str]]:
        words = [self.command[0], "analyze", *map(str, arguments), *self.command[1:]]
        table = subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout
        return list(csv.DictReader(table.splitlines()))

    def f1(self, preset: str, folder: str, shaded: bool = False) -> float:
        """Over the whole folder. A match has an intersection over union above a half."""
        images = sorted((self.lab / folder / "images").iterdir())
        if shaded:
            images = [shade(image, self.scratch) for image in images]
        self.analyze(*images, "--preset", preset, "--labels", self.scratch / "labels/%s.tif")
        matches = objects = 0
        for image in images:
            found = read(self.scratch / "labels" / f"{image.stem}.tif").astype(int)
            truth = read(next((self.lab / folder / "truth").glob(image.stem + ".*"))).astype(int)
            shared = np.zeros((truth.max() + 1, found.max() + 1))
            np.add.at(shared, (truth, found), 1)
            union = shared.sum(0) + shared.sum(1, keepdims=True) - shared
            matches += int((2 * shared > union)[1:, 1:].sum())
            objects += np.count_nonzero(shared.sum(0)[1:]) + np.count_nonzero(shared.sum(1)[1:])
        return 2 * matches / objects

    def nuclei(self) -> Iterator[Score]:
        yield Score("nuclei, F1", self.f1("nuclei", "nuclei"), 0.82)
        yield Score("shaded nuclei, F1", self.f1("nuclei", "nuclei", shaded=True), 0.78)

    def tissue(self) -> Iterator[Score]:
        yield Score("tissue, F1", self.f1("tissue", "nuclei_he"), 0.66)

    def spots(self) -> Iterator[Score]:
        rows = self.analyze(self.lab / "brownian", "--preset", "spots", "--dark", "--fps", "24")
        diffusion = diffusion_of([track for track in tracks_of(rows) if len(track) >= 25]) * 24 / 2.85**2
        yield Score("spots, D in um^2/s", diffusion, 0.95 * 0.394, 1.05 * 0.394)

    def mouse(self) -> Iterator[Score]:
        video = self.lab / "mouse/mouse_wall.mp4"
        rows = self.analyze(video, "--preset", "open-field", "--arena", "circle:308,235,215")
        interval = float(rows[-1]["time_s"]) / int(rows[-1]["frame"])
        at_rim = sum(np.hypot(float(row["x"]) - 308, float(row["y"]) - 235) >= 105 for row in rows)
        yield Score("mouse, percent of frames", len({row["frame"] for row in rows}) / 25, 99.5)
        yield Score("mouse, tracks", len(tracks_of(rows)), 1, 1)
        yield Score("mouse, seconds at the rim", at_rim * interval, 0.98 * 78, 1.02 * 78)

    def people(self) -> Iterator[Score]:
        tracks = tracks_of(self.analyze(self.samples / "vtest.avi", "--preset", "people"))
        steps = [step for track in tracks for step in pairwise(x >= 384 for x, _ in track.values())]
        yield Score("people, rightward crossings", steps.count((False, True)), 13, 15)
        yield Score("people, leftward crossings", steps.count((True, False)), 17, 19)


def read(file: Path) -> np.ndarray:
    return cv2.imread(str(file), cv2.IMREAD_UNCHANGED) if file.suffix != ".tif" else tifffile.imread(file)


def shade(image: Path, folder: Path) -> Path:
    values = cv2.imread(str(image), cv2.IMREAD_GRAYSCALE)
    across = np.linspace(0, 1, values.shape[1])
    shaded = np.clip(np.rint(values * (0.5 + 0.5 * across) + 60 * across), 0, 255)
    cv2.imwrite(str(folder / image.name), shaded.astype(np.uint8))
    return folder / image.name


def tracks_of(rows: list[dict[str, str]]) -> list[Track]:
    tracks: dict[str, Track] = defaultdict(dict)
    for row in rows:
        tracks[row["track"]][int(row["frame"])] = (float(row["x"]), float(row["y"]))
    return list(tracks.values())


def diffusion_of(tracks: list[Track]) -> float:
    """In square pixels a frame: a quarter of the slope of the mean squared displacement, less the drift."""
    places = np.full((len(tracks), max(max(track) for track in tracks) + 1, 2), np.nan)
    for own, track in zip(places, tracks, strict=True):
        own[list(track)] = list(track.values())
    places[:, 1:] -= np.nanmean(np.diff(places, axis=1), 0).cumsum(0)
    lags = np.arange(1, 11)
    squares = [np.nanmean(((places[:, lag:] - places[:, :-lag]) ** 2).sum(2)) for lag in lags]
    return float(np.polyfit(lags, squares, 1)[0] / 4)


def main() -> int:
    jobs = ["nuclei", "tissue", "spots", "mouse", "people"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=jobs, action="append")
    parser.add_argument("--samples", type=Path, default=Path("/usr/share/doc/opencv-doc/examples/data"))
    parser.add_argument("lab", type=Path, help="a folder with nuclei/, nuclei_he/, brownian/ and mouse/")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="the program, and flags for it")
    given = parser.parse_args()
    holds = True
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(given.command, given.lab, given.samples, Path(scratch))
        for job in given.only or jobs:
            for score in getattr(bench, job)():
                passes = score.least <= score.value <= score.most
                print(f"{score.name}: {score.value:.4g}{'' if passes else ' FALLS SHORT'}")
                holds &= passes
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
