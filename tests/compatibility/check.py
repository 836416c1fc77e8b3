"""Holds a build to what an earlier release gives on generated input, and on the files that it stored.

Each release's folder has its results in expected.json. --record writes that file; give it the programs of
commit 44a3bbd for 0.2.0, or of fd2b3f7 for 0.3.0.

A later release may add flags, columns, keys and header fields, so only those of the earlier one are compared.
"""

import argparse
import csv
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
import tifffile

HERE = Path(__file__).resolve().parent
COLUMNS = 18
TRACK = 3
COLOUR = "colour.raw --raw 96x64:bgr8"
DEEP = "deep.raw --raw 96x64:u16"
SPECTRA = "spectra.raw --raw 256x40:u16 --oct"
MODES = [
    f"{COLOUR} --range 90:255",
    f"{COLOUR} --segment threshold --mirror --roi 4,4,88,56 --connectivity 4",
    f"{COLOUR} --class red=hsv:170-10,100-255,50-255 --class light=lab:150-255,0-255,0-255 "
    "--open 1 --close 2",
    f"{COLOUR} --segment motion --learning-rate 0.2 --min-area 4 --drop-border",
    f"{DEEP} --segment threshold --max-area 400",
    f"{COLOUR} --preset 0.2.0/preset.json",
]
REGIONS = [COLOUR, f"{DEEP} --merge 5 --smooth 1"]
SCENES = [
    f"{COLOUR} --view relief",
    f"{COLOUR} --view relief --height segment --relief-colour segment",
    f"{COLOUR} --view colours --bins 32 --min-count 3 --persistence 4",
    f"{COLOUR} --view trails --range 90:255 --trail-length 8",
    f"{DEEP} --view volume --stack 9",
]
STEPS = [
    f"{COLOUR} --dark --blur 1 --flatten 12 --fill-holes --min-area 9",
    f"{DEEP} --band-pass 1:6 --half-height 5 --min-area 9",
    f"{COLOUR} --range 90:255 --split --arena circle:40,30,34 --animals 2",
    f"{COLOUR} --reference median --range 40:255 --min-track-length 3 --fps 10 --pixel-size 0.5um "
    "--measure-shape --measure-intensity --measure-speed --zone left=rect:0,0,40,64 --line gate=40,0,40,64",
    f"{COLOUR} --preset 0.3.0/preset.json",
]
DOTS = "dots.png --range 128:255"


def write_inputs():
    t, y, x = np.indices((12, 64, 96), dtype=np.int64)
    grain = ((x * 73856093) ^ (y * 19349663) ^ (t * 83492791)) % 11
    colour = np.stack([20 + x // 3 + grain, 30 + y // 2 + grain, 25 + grain], axis=-1)
    colour[(x - 20 - 3 * t) ** 2 + (y - 18 - t) ** 2 < 50] = (30, 40, 230)
    colour[(abs(x - 75 + 2 * t) < 7) & (abs(y - 48) < 4)] = (200, 220, 190)
    colour.astype(np.uint8).tofile("colour.raw")
    (colour[..., 2] * 150 + x).astype("<u2").tofile("deep.raw")
    t, line, sample = np.indices((3, 40, 256), dtype=np.int64)
    (1000 + 400 * (sample * (20 + line // 8 + t) // 128 % 2) + (sample * 7 + line) % 13).astype("<u2").tofile(
        "spectra.raw"
    )
    y, x = np.indices((240, 320), dtype=np.int64)
    cv2.imwrite("dots.png", np.uint8(255 * ((x % 130 - 30) ** 2 + (y % 180 - 30) ** 2 < 200)))
    cv2.imwrite("depth.png", np.uint16(1000 + 2 * x + y))
    texture = cv2.GaussianBlur(np.uint8(((x * 73856093) ^ (y * 19349663)) % 251), (3, 3), 0)
    cv2.imwrite("pair.png", np.hstack([texture, np.roll(texture, -12, 1)]))


def digest(data):
    return hashlib.sha256(data if isinstance(data, bytes) else repr(data).encode()).hexdigest()[:16]


def coarse(picture):
    """A picture's rough look, which the backends' rounding moves by a level or two."""
    return (
        cv2.resize(picture.astype(np.float32), (4, 3), interpolation=cv2.INTER_AREA).round().ravel().tolist()
    )


class Observer:
    def __init__(self, program, release):
        self.program = program
        self.release = release
        self.seen = {}

    def run(self, arguments):
        done = subprocess.run(
            [self.program, *shlex.split(arguments)], capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, f"{arguments}: {done.stderr}"
        return done.stdout

    def note(self, arguments, value):
        self.seen[arguments] = value

    def tables(self):
        for source in MODES + REGIONS:
            rows = [
                line.split(",")[:COLUMNS]
                for line in self.run(f"analyze {source} --labels L%d.tif").splitlines()
            ]
            assert len(rows) > 10, source
            # Regions touch the frame's edge, where the tracker's rules have been corrected since.
            self.note(
                f"analyze {source}",
                digest([r[:TRACK] + r[TRACK + 1 :] if source in REGIONS else r for r in rows]),
            )
            self.note(f"labels {source}", digest(tifffile.imread("L11.tif").astype("<u4").tobytes()))
        lines = self.run(f"analyze {MODES[2]} --format jsonl").splitlines()
        self.note(
            "analyze as JSON Lines", digest([list(json.loads(line).items())[:COLUMNS] for line in lines])
        )

    def scenes(self):
        for source in SCENES:
            self.run(f"export {source} -o scene.vox")
            self.note(f"export {source} as .vox", digest(Path("scene.vox").read_bytes()))
            self.run(f"export {source} -o scene.nrrd")
            facts = json.loads(self.run("info scene.nrrd --json"))
            self.note(
                f"export {source} as .nrrd",
                {key: facts[key] for key in ("size", "type", "voxels", "max", "sum")},
            )
        for source in [*SCENES, "scene.nrrd --volume-mode mip", "scene.vox", f"{SPECTRA} --view frame"]:
            self.run(f"render {source} --size 96x72 -o scene.png")
            self.note(f"render {source}", coarse(cv2.imread("scene.png")))
        for view in ("frame", "red", "segments --outlines"):
            self.run(f"render {COLOUR} --view {view} -o flat.png")
            self.note(f"render {view}", digest(cv2.imread("flat.png").tobytes()))

    def names(self, *more):
        for command in ("analyze", "render", "export", "info", "tune", "doctor", "sources", "", *more):
            self.note(
                f"flags of {command}",
                sorted(set(re.findall(r"--[a-z][\w-]+", self.run(f"{command} --help-all")))),
            )

    def stored_files(self):
        tuned = json.loads(Path(self.release, "tuning.json").read_text())["entries"][0]["block"]
        Path("blocks.json").write_text(json.dumps({"version": 1, "block": tuned}))
        rows = self.run(f"analyze {MODES[0]} --preset blocks.json").count("\n")
        self.note("analyze with every kernel named", digest(rows))
        self.run(f"analyze {COLOUR} --preset {self.release}/preset.json --save-preset again.json")
        self.note("preset saved again", json.loads(Path("again.json").read_text()))

    def columns(self, arguments, exact=True):
        rows = list(csv.DictReader(self.run(f"analyze {arguments}").splitlines()))
        assert rows, arguments
        if exact:
            self.note(f"analyze {arguments}", {name: digest([row[name] for row in rows]) for name in rows[0]})
        else:
            names = [name for name in ("x", "y", "x_m", "y_m", "z_m") if name in rows[0]]
            places = [
                round(float(row[name]) * (100 if "_m" in name else 1), 2) for row in rows for name in names
            ]
            self.note(f"places of {arguments}", places)

    def laboratory(self):
        for source in STEPS:
            self.columns(f"{source} --track-gate 30")
        for summary in ("per-frame", "per-track"):
            self.columns(f"{STEPS[3]} --track-gate 30 --{summary} -")
        self.columns(f"{DEEP} --3d --range 20000:65535 --connectivity 18 --pixel-size 1x1x2um")

    def geometry(self):
        self.columns(f"{DOTS} --depth depth.png --intrinsics 300,300,160,120 --depth-scale 500", exact=False)
        self.columns(f"{DOTS} --depth depth.png --calibration 0.3.0/camera.yml", exact=False)
        self.run(
            "export pair.png --stereo side-by-side --calibration 0.3.0/rig.yml --disparities 32 -o d.pfm"
        )
        distances = cv2.imread("d.pfm", cv2.IMREAD_UNCHANGED)[100:140, 140:180]
        self.note("places of a calibrated pair", [round(10 * float(np.median(distances)), 2)])


def agrees(name, found, expected):
    if name.startswith("flags"):
        return set(expected) <= set(found)
    if isinstance(expected, dict):
        return expected.items() <= found.items()
    if name.startswith("render") and isinstance(expected, list):
        return np.abs(np.subtract(found, expected)).max() <= 3
    if name == "places of a calibrated pair":
        return abs(found[0] / expected[0] - 1) < 0.02  # The eyes are resampled at another scale.
    if name.startswith("places"):
        if "--calibration" in name:  # The corrected picture keeps its rim, which moves pixels but no metres.
            found, expected = (np.reshape(places, (-1, 5))[:, 2:] for places in (found, expected))
        return len(found) == len(expected) and np.abs(np.subtract(found, expected)).max() <= 0.1
    return found == expected


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", choices=["0.2.0", "0.3.0"])
    parser.add_argument("program", type=os.path.abspath)
    parser.add_argument("--caller", type=os.path.abspath, help="caller.c, built; for 0.2.0")
    parser.add_argument("--record", action="store_true")
    given = parser.parse_args()
    observer = Observer(given.program, given.release)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(XDG_STATE_HOME=folder, XDG_CONFIG_HOME=folder, XDG_CACHE_HOME=folder)
        Path(given.release).symlink_to(HERE / given.release)
        write_inputs()
        observer.stored_files()
        if given.release == "0.2.0":
            observer.tables()
            observer.scenes()
            observer.names()
            observer.note(
                "C library", subprocess.check_output([given.caller, "0.2.0/preset.json"], text=True)
            )
        else:
            observer.laboratory()
            observer.geometry()
            observer.names("calibrate")
    results = HERE / given.release / "expected.json"
    if given.record:
        lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in observer.seen.items())
        results.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    expected = json.loads(results.read_text())
    wrong = [name for name in expected if not agrees(name, observer.seen[name], expected[name])]
    for name in wrong:
        print(f"{name}\n  {given.release} gives {expected[name]}\n  this gives  {observer.seen[name]}")
    print(f"{len(expected) - len(wrong)} of {len(expected)} results are those of {given.release}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
