#!/usr/bin/python3
"""Scores voxscope's stereo and camera tracking against ground truth, and exits 1 if a limit is passed."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from scipy.spatial.transform import Rotation, Slerp

MOST_BAD_PERCENT = 3.4
# Millimetres and degrees.
MOST_ERRORS = {"fr1_xyz_640": (6, 1), "fr1_xyz_320": (10, 1), "fr1_rpy_320": (25, 2.5)}


def export(command: list[str], *arguments: str | Path) -> None:
    subprocess.run([command[0], "export", *arguments, *command[1:]], check=True)


def bad_percent(command: list[str], pair: Path, scratch: Path) -> float:
    """Of the pixels that both cameras see, those more than two pixels off."""
    output = scratch / "disparity.pfm"
    export(
        command,
        *(pair / "im0.png", "--right", pair / "im1.png", "--calibration", pair / "calib.txt"),
        *("--view", "disparity", "-o", output),
    )
    found, truth, seen = (
        cv2.imread(str(file), cv2.IMREAD_UNCHANGED)
        for file in (output, pair / "disp0.png", pair / "mask0nocc.png")
    )
    return float(100 * (1 - np.mean(np.abs(found - truth / 256)[seen == 255] <= 2)))


def path_errors(command: list[str], clip: Path, scratch: Path) -> tuple[float, float]:
    """The RMS of position in mm, after a rigid alignment, and of rotation since the first frame."""
    intrinsics = ",".join(map(str, np.loadtxt(clip / "intrinsics.txt")[2:6]))
    export(command, clip, "--intrinsics", intrinsics, "--trajectory", scratch / "path.txt")
    found, truth = np.loadtxt(scratch / "path.txt"), np.loadtxt(clip / "groundtruth.txt")
    truth = truth[np.unique(truth[:, 0], return_index=True)[1]]
    places = np.stack([np.interp(found[:, 0], truth[:, 0], truth[:, axis]) for axis in (1, 2, 3)], 1)
    wanted, given = places - places.mean(0), found[:, 1:4] - found[:, 1:4].mean(0)
    misses = Rotation.align_vectors(wanted, given)[0].apply(given) - wanted
    true_turns = Slerp(truth[:, 0], Rotation.from_quat(truth[:, 4:]))(found[:, 0])
    turns = Rotation.from_quat(found[:, 4:])
    angles = ((turns[0].inv() * turns).inv() * true_turns[0].inv() * true_turns).magnitude()
    return 1000 * np.sqrt(np.mean(np.sum(misses**2, 1))), np.degrees(np.sqrt(np.mean(angles**2)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with stereo/ and rgbd/")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="the program, and flags for it")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        pairs = sorted(file.parent for file in given.data.glob("stereo/*/im0.png"))
        bad = {pair.name: bad_percent(given.command, pair, Path(scratch)) for pair in pairs}
        bad["mean"] = sum(bad.values()) / len(bad)
        for name, percent in bad.items():
            print(f"{name}: bad-2 {percent:.2f}%")
        holds = bad["mean"] <= MOST_BAD_PERCENT
        for name, limits in MOST_ERRORS.items():
            errors = path_errors(given.command, given.data / "rgbd" / name, Path(scratch))
            print(f"{name}: {errors[0]:.1f} mm, {errors[1]:.2f} degrees")
            holds &= errors[0] <= limits[0] and errors[1] <= limits[1]
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
