#!/usr/bin/env python3
"""Scores `--segment people` on labelled pictures and against MediaPipe, and exits 1 if it falls short.

The `landmarks` job needs the mediapipe package, and runs only if it is asked for.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import tifffile

Image = Any
Score = tuple[str, float, bool]
"""A name, a value, and whether that is good enough."""


def tilted(image: Image, is_truth: bool) -> Image:
    height, width = image.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), 12, 1)
    return cv2.warpAffine(image, turn, (width, height), flags=int(not is_truth))


def dim_and_noisy(image: Image, is_truth: bool) -> Image:
    grain = np.random.default_rng(0).normal(0, 3, image.shape)
    return image if is_truth else (image * 0.3 + grain).clip(0, 255).astype(np.uint8)


def scaled(factor: float) -> Callable[[Image, bool], Image]:
    return lambda image, is_truth: cv2.resize(
        image, None, fx=factor, fy=factor, interpolation=cv2.INTER_NEAREST if is_truth else cv2.INTER_AREA
    )


CHANGES = {"tilted": tilted, "dim": dim_and_noisy, "half": scaled(0.5), "double": scaled(2)}


def overlap(a: Image, b: Image) -> float:
    return float(np.count_nonzero(a & b) / max(np.count_nonzero(a | b), 1))


@dataclass
class Bench:
    command: list[str]
    people: Path
    scratch: Path
    change: Callable[[Image, bool], Image] | None

    def analyze(self, *arguments: str | Path) -> None:
        words = [self.command[0], "analyze", *map(str, arguments), "--segment", "people", *self.command[1:]]
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL)

    def changed(self, file: Path, folder: str) -> Path:
        if self.change is None:
            return file
        copy = self.scratch / folder / f"{file.stem}.png"
        copy.parent.mkdir(exist_ok=True)
        cv2.imwrite(str(copy), self.change(cv2.imread(str(file)), False))
        return copy

    def truth(self, file: Path) -> Image:
        truth = cv2.imread(str(file), cv2.IMREAD_GRAYSCALE)
        return self.change(truth, True) if self.change else truth

    def stills(self) -> Iterator[Score]:
        labelled = self.people / "labelled"
        with (labelled / "manifest.tsv").open() as manifest:
            kinds = {row["name"]: row["kind"] for row in csv.DictReader(manifest, delimiter="\t")}
        files = sorted([*labelled.glob("images/*.jpg"), *labelled.glob("empty/*.jpg")])
        self.analyze(*(self.changed(file, "stills") for file in files), "--labels", self.scratch / "%s.tif")
        scores = defaultdict(list)
        for file in files:
            found = tifffile.imread(self.scratch / f"{file.stem}.tif")
            kind = kinds[file.stem]
            if kind == "empty":
                scores[kind].append(float((found > 0).mean() > 0.01))
                continue
            truth = self.truth(labelled / "truth" / f"{file.stem}.png")
            for name in ("all", kind):
                scores[name].append(overlap(found > 0, truth > 0))
            for person in np.unique(truth)[1:] if kind == "group" else []:
                best = max(overlap(found == label, truth == person) for label in range(1, 7))
                scores["own"].append(best > 0.5)
        for kind, least in (("all", 0.82), ("bust", 0), ("body", 0), ("group", 0.7)):
            yield f"IoU, {kind}", (mean := float(np.mean(scores[kind]))), mean >= least
        yield (
            "people in groups with a segment of their own",
            (own := float(np.mean(scores["own"]))),
            own >= 2 / 3,
        )
        yield "empty pictures that fail", sum(scores["empty"]), not any(scores["empty"])

    def clips(self) -> Iterator[Score]:
        means = []
        for truths in sorted(self.people.glob("labelled/clips/*-truth")):
            name = truths.name.removesuffix("-truth")
            frames = [self.changed(file, name) for file in sorted(truths.with_name(name).iterdir())]
            self.analyze(frames[0].parent, "--labels", self.scratch / f"{name}-labels/%s.tif")
            found = sorted((self.scratch / f"{name}-labels").iterdir())
            scores = [
                overlap(tifffile.imread(labels) > 0, self.truth(truth) > 0)
                for labels, truth in zip(found, sorted(truths.iterdir()), strict=True)
            ]
            means.append(float(np.mean(scores)))
            yield f"IoU, {name}", means[-1], True
        yield "IoU, clips", (mean := float(np.mean(means))), mean >= 0.82

    def landmarks(self) -> Iterator[Score]:
        gaps: dict[str, list[float]] = defaultdict(list)
        for clip in sorted(self.people.glob("*.mkv")):
            self.analyze(clip, "--landmarks", self.scratch / "landmarks.csv")
            ours = defaultdict(list)
            with (self.scratch / "landmarks.csv").open() as table:
                for row in csv.DictReader(table):
                    ours[int(row["frame"]), row["part"]].append((float(row["x"]), float(row["y"])))
            for frame, part, points, seen, height in mediapipe_landmarks(clip):
                own = np.array(ours[frame, part][: len(points)])
                gaps[part].append(np.hypot(*(own - points)[seen].T).mean() / height if len(own) else np.nan)
        for part, values in gaps.items():
            yield f"{part}: distance in % of the height", (gap := 100 * float(np.nanmean(values))), gap <= 2
            yield f"{part}: found, of MediaPipe's {len(values)}", float(np.isfinite(values).mean()), True


def mediapipe_landmarks(clip: Path) -> Iterator[tuple[int, str, Image, Image, int]]:
    """Each part's frame, name and pixels, which of those are in view, and the person's height in view."""
    import mediapipe

    video, frame = cv2.VideoCapture(str(clip)), 0
    with mediapipe.solutions.holistic.Holistic(enable_segmentation=True) as holistic:
        while (picture := video.read()[1]) is not None:
            found = holistic.process(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))
            for part in ("pose", "face", "left_hand", "right_hand"):
                if landmarks := getattr(found, f"{part}_landmarks"):
                    places = np.array([(point.x, point.y) for point in landmarks.landmark])
                    seen = np.array(
                        [part != "pose" or point.visibility > 0.5 for point in landmarks.landmark]
                    )
                    height = np.count_nonzero((found.segmentation_mask > 0.5).any(1))
                    yield frame, part, places * picture.shape[1::-1] - 0.5, seen, height
            frame += 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["stills", "clips", "landmarks"], action="append")
    parser.add_argument("--change", choices=CHANGES, help="score changed copies of the pictures")
    parser.add_argument("--keep", type=Path, help="an empty folder in which to leave the labels")
    parser.add_argument("people", type=Path, help="a folder with labelled/ and the webcam clips")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="the program, and flags for it")
    given = parser.parse_args()
    holds = True
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(given.command, given.people, given.keep or Path(scratch), CHANGES.get(given.change))
        for job in given.only or ["stills", "clips"]:
            for name, value, passes in getattr(bench, job)():
                print(f"{name}: {value:.3g}{'' if passes else ' FALLS SHORT'}", flush=True)
                holds &= passes
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
