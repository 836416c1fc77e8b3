"""Holds a build to what release 0.2.0 gives on generated input.

    check.py VOXSCOPE CALLER            compares with 0.2.0/expected.json
    check.py VOXSCOPE CALLER --record   writes that file; give it the programs of commit 44a3bbd

A later release may add flags, columns, keys and header fields, so only those of 0.2.0 are compared.
"""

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

RELEASED = Path(__file__).resolve().parent / "0.2.0"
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
    f"{COLOUR} --preset {shlex.quote(str(RELEASED / 'preset.json'))}",
]
REGIONS = [COLOUR, f"{DEEP} --merge 5 --smooth 1"]
SCENES = [
    f"{COLOUR} --view relief",
    f"{COLOUR} --view relief --height segment --relief-colour segment",
    f"{COLOUR} --view colours --bins 32 --min-count 3 --persistence 4",
    f"{COLOUR} --view trails --range 90:255 --trail-length 8",
    f"{DEEP} --view volume --stack 9",
]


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


def digest(data):
    return hashlib.sha256(data if isinstance(data, bytes) else repr(data).encode()).hexdigest()[:16]


def coarse(picture):
    """A picture's rough look, which the backends' rounding moves by a level or two."""
    return (
        cv2.resize(picture.astype(np.float32), (4, 3), interpolation=cv2.INTER_AREA).round().ravel().tolist()
    )


class Observer:
    def __init__(self, program):
        self.program = program
        self.seen = {}

    def run(self, arguments):
        done = subprocess.run(
            [self.program, *shlex.split(arguments)], capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, f"{arguments}: {done.stderr}"
        return done.stdout

    def note(self, arguments, value):
        self.seen[arguments.replace(str(RELEASED), "0.2.0").replace("'", "")] = value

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

    def names(self):
        commands = ("analyze", "render", "export", "info", "tune", "doctor", "sources", "")
        for command in commands:
            self.note(
                f"flags of {command}",
                sorted(set(re.findall(r"--[a-z][\w-]+", self.run(f"{command} --help-all")))),
            )
        tuned = json.loads((RELEASED / "tuning.json").read_text())["entries"][0]["block"]
        blocks = " ".join(f"--block {block}" for block in tuned)
        self.note(
            "analyze with every kernel named", digest(self.run(f"analyze {MODES[0]} {blocks}").count("\n"))
        )
        self.run(f"analyze {MODES[-1]} --save-preset again.json")
        self.note("preset saved again", json.loads(Path("again.json").read_text()))


def agrees(name, found, expected):
    if name.startswith("flags"):
        return set(expected) <= set(found)
    if isinstance(expected, dict):
        return expected.items() <= found.items()
    if name.startswith("render") and isinstance(expected, list):
        return np.abs(np.subtract(found, expected)).max() <= 3
    return found == expected


def main(program, caller, *flags):
    observer = Observer(Path(program).resolve())
    caller = Path(caller).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(XDG_STATE_HOME=folder, XDG_CONFIG_HOME=folder, XDG_CACHE_HOME=folder)
        write_inputs()
        observer.tables()
        observer.scenes()
        observer.names()
        observer.note("C library", subprocess.check_output([caller, RELEASED / "preset.json"], text=True))
    if "--record" in flags:
        lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in observer.seen.items())
        (RELEASED / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    expected = json.loads((RELEASED / "expected.json").read_text())
    wrong = [name for name in expected if not agrees(name, observer.seen[name], expected[name])]
    for name in wrong:
        print(f"{name}\n  0.2.0 gives {expected[name]}\n  this gives  {observer.seen[name]}")
    print(f"{len(expected) - len(wrong)} of {len(expected)} results are those of 0.2.0")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
