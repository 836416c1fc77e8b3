#!/usr/bin/python3
"""Scores the laboratory presets against their references, and exits 1 if one falls short."""

import argparse
import csv
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import tifffile
from scipy import ndimage, optimize

Track = dict[int, tuple[float, float]]
"""Positions by frame."""
Change = Callable[[np.ndarray], np.ndarray]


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

    def f1(self, preset: str, folder: str, change: Change | None = None) -> float:
        """Over the whole folder."""
        images = sorted((self.lab / folder / "images").iterdir())
        if change:
            for image in images:
                cv2.imwrite(
                    str(self.scratch / image.name), change(cv2.imread(str(image), cv2.IMREAD_GRAYSCALE))
                )
            images = [self.scratch / image.name for image in images]
        self.analyze(*images, "--preset", preset, "--labels", self.scratch / "labels/%s.tif")
        counts = np.zeros(2)
        for image in images:
            found = read(self.scratch / "labels" / f"{image.stem}.tif")
            truth = read(next((self.lab / folder / "truth").glob(image.stem + ".*")))
            counts += matches_of(
                found, cv2.resize(truth, found.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
            )
        return float(counts[0] / counts[1])

    def nuclei(self) -> Iterator[Score]:
        yield Score("nuclei, F1", self.f1("nuclei", "nuclei"), 0.855)
        yield Score("shaded nuclei, F1", self.f1("nuclei", "nuclei", shaded), 0.835)

    def changed_nuclei(self) -> Iterator[Score]:
        random = np.random.default_rng(0)
        changes: dict[str, Change] = {
            "scaled by 0.6": lambda values: cv2.resize(
                values, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA
            ),
            "scaled by 4": lambda values: cv2.resize(values, None, fx=4, fy=4),
            "at a quarter of the light": lambda values: rounded(values / 4),
            "with noise of 10 levels": lambda values: rounded(random.normal(values, 10)),
            "as 16 bits with shot noise": lambda values: random.poisson(4.0 * values + 100).astype(np.uint16),
        }
        own = self.f1("nuclei", "nuclei")
        for name, change in changes.items():
            yield Score(f"nuclei {name}, F1", self.f1("nuclei", "nuclei", change), own - 0.04)

    def nuclei_3d(self) -> Iterator[Score]:
        values, truth = (read(self.lab / "nuclei_3d" / name) for name in ("img3d.tif", "mask3d.tif"))
        cases = {
            "": (values, truth, 1),
            " scaled by 0.75": (ndimage.zoom(values, 0.75, order=1), ndimage.zoom(truth, 0.75, order=0), 1),
            " scaled by 2": (ndimage.zoom(values, 2, order=1), ndimage.zoom(truth, 2, order=0), 1),
            " with every second slice": (values[::2], truth[::2], 2),
            " with every third slice": (values[::3], truth[::3], 3),
            " with every second slice, and no spacing in the file": (values[::2], truth[::2], 0),
        }
        for name, (stack, labels, step) in cases.items():
            spacing = {"spacing": step, "unit": "um"} if step else {}
            tifffile.imwrite(
                self.scratch / "stack.tif",
                stack,
                imagej=True,
                resolution=(1, 1),
                metadata={"axes": "ZYX", **spacing},
            )
            self.analyze(
                self.scratch / "stack.tif",
                "--3d",
                "--preset",
                "nuclei",
                "--labels",
                self.scratch / "stack.nrrd",
            )
            found = np.frombuffer((self.scratch / "stack.nrrd").read_bytes()[-4 * stack.size :], "<u4")
            matched, objects = matches_of(found, labels)
            yield Score(f"nuclei in 3D{name}, F1", matched / objects, 0.65)

    def tissue(self) -> Iterator[Score]:
        yield Score("tissue, F1", self.f1("tissue", "nuclei_he"), 0.725)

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

    def idf1(self, video: Path, truth: list[Track], reach: float) -> float:
        """Tracks are paired with animals one to one over the whole clip."""
        found = tracks_of(self.analyze(video, "--preset", "open-field", "--animals", str(len(truth))))
        shared = np.array(
            [
                [
                    sum(
                        np.hypot(*np.subtract(track[frame], at)) <= reach
                        for frame, at in animal.items()
                        if frame in track
                    )
                    for track in found
                ]
                for animal in truth
            ]
        )
        return float(2 * shared[optimize.linear_sum_assignment(-shared)].sum() / sum(map(len, found + truth)))

    def spider(self) -> Iterator[Score]:
        truth = tracks_of(rows_in(self.lab / "spider/spider_truth.csv"), "animal")
        yield Score("spiders, IDF1", self.idf1(self.lab / "spider/spider.mp4", truth, 40), 0.95)

    def flies(self) -> Iterator[Score]:
        video = self.lab / "flies/three_flies.mp4"
        truth = tracks_of(rows_in(self.lab / "flies/three_flies_truth.csv"), "animal")
        yield Score("flies, IDF1", self.idf1(video, truth, 35), 0.95)
        first = cv2.VideoCapture(str(video)).read()[1][..., 1]
        tifffile.imwrite(
            self.scratch / "still.tif", rounded(np.random.default_rng(0).normal(first, 3, (20, *first.shape)))
        )
        still = [dict.fromkeys(range(20), animal[0]) for animal in truth]
        yield Score("flies that never move, IDF1", self.idf1(self.scratch / "still.tif", still, 35), 0.95)

    def balls(self) -> Iterator[Score]:
        flags = "--class ball=hsv:20-35,120-255,70-255 --min-area 150 --aspect 0.5:1.5 --fill 0.6:0.9"
        truth = rows_in(self.lab / "balls/truth.csv")
        found = others = largest = 0
        for image in sorted({row["image"] for row in truth}):
            balls = [(float(row["x"]), float(row["y"])) for row in truth if row["image"] == image]
            rows = self.analyze(self.lab / f"balls/powercell_test_{image}.png", *flags.split())
            rows.sort(key=lambda row: -int(row["area"]))
            hits = [
                any(np.hypot(float(row["x"]) - x, float(row["y"]) - y) < 15 for x, y in balls) for row in rows
            ]
            found, others, largest = found + sum(hits), others + hits.count(False), largest + hits[0]
        yield Score("balls found, of 21", found, 18)
        yield Score("other things found", others, 0)
        yield Score("pictures of 6 whose largest target is a ball", largest, 6)

    def street(self) -> Iterator[Score]:
        """MOT15's labels cross these lines 11 times."""
        for flags in ("--preset people", "--segment people"):
            lines = [word for x in (160, 320, 480) for word in ("--line", f"x{x}={x},0,{x},480")]
            rows = self.analyze(
                self.lab / "street/TUD-Campus.mp4", *flags.split(), *lines, "--per-track", "-"
            )
            yield Score(
                f"street, crossings with {flags}",
                sum(int(row[name]) for row in rows for name in row if name.startswith("line_")),
                0,
            )

    def people(self) -> Iterator[Score]:
        tracks = tracks_of(self.analyze(self.samples / "vtest.avi", "--preset", "people"))
        steps = [step for track in tracks for step in pairwise(x >= 384 for x, _ in track.values())]
        yield Score("people, rightward crossings", steps.count((False, True)), 13, 15)
        yield Score("people, leftward crossings", steps.count((True, False)), 17, 19)


def read(file: Path) -> np.ndarray:
    return cv2.imread(str(file), cv2.IMREAD_UNCHANGED) if file.suffix != ".tif" else tifffile.imread(file)


def rows_in(file: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(file.read_text().splitlines()))


def rounded(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.clip(np.rint(values), 0, 255), np.uint8)


def shaded(values: np.ndarray) -> np.ndarray:
    across = np.linspace(0, 1, values.shape[1])
    return rounded(values * (0.5 + 0.5 * across) + 60 * across)


def matches_of(found: np.ndarray, truth: np.ndarray) -> tuple[int, int]:
    """The objects of both that have a match, at an intersection over union above a half, and all of them."""
    width = int(found.max()) + 1
    pairs = truth.ravel().astype(np.int64) * width + found.ravel()
    shared = np.bincount(pairs, minlength=(int(truth.max()) + 1) * width).reshape(-1, width)
    union = shared.sum(0) + shared.sum(1, keepdims=True) - shared
    objects = np.count_nonzero(shared.sum(0)[1:]) + np.count_nonzero(shared.sum(1)[1:])
    return 2 * int((2 * shared > union)[1:, 1:].sum()), int(objects)


def tracks_of(rows: list[dict[str, str]], name: str = "track") -> list[Track]:
    tracks: dict[str, Track] = defaultdict(dict)
    for row in rows:
        tracks[row[name]][int(row["frame"])] = (float(row["x"]), float(row["y"]))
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
    jobs = [
        "nuclei",
        "changed_nuclei",
        "nuclei_3d",
        "tissue",
        "spots",
        "mouse",
        "spider",
        "flies",
        "balls",
        "people",
        "street",
    ]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=jobs, action="append")
    parser.add_argument("--samples", type=Path, default=Path("/usr/share/doc/opencv-doc/examples/data"))
    parser.add_argument("lab", type=Path, help="a folder with nuclei/, brownian/, mouse/ and the other data")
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
