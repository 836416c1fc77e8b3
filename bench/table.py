"""Writes the table of docs/performance.md from the benchmark's JSON.

bench/run --json | python3 bench/table.py
"""

import json
import re
import sys
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs/performance.md"
PEERS = {"npp": "NPP", "nanovdb": "NanoVDB", "cufft": "cuFFT", "opencv": "OpenCV"}
WORK = {
    "mjpg/1080p": "A webcam's 4:2:2 JPEG of 250 KB on the host to planes on the device, by the wall clock",
    "split/1080p": "BGR to three planes",
    "split/4k": "",
    "label/photo/1080p": "8-connected components of the photograph above its median, densely numbered",
    "label/photo/4k": "",
    "measure/photo/1080p": "The same, with area, moments, box and colour",
    "measure/photo/4k": "",
    "measure/levels/1080p": "The photograph in 8 levels",
    "measure/worst/1080p": "The slowest of a full frame, noise, 4-connected noise and a spiral",
    "measure/volume/512": "Labels at connectivity 26 and the table on the host, for the slower of two masks",
    "watershed/1080p": "Splitting the photograph's components",
    "stereo/720p": "128 disparities",
    "world/480p": "Tracking, fusion and a 1080p picture",
    "network/pose_landmark": "The whole network with all its outputs, on one input",
    **{f"network/{name}": "" for name in ("pose_detection", "face_landmark", "hand_landmark")},
    "build/relief": "A frame to an octree of 4 million voxels, with colours",
    "build/colours": "A frame to its 502,791 colours in 256^3",
    "raycast/relief": "Exact first hits at 1080p, unshaded",
    "raycast/colours": "",
    "raycast/menger": "A sponge of 729^3",
    "oct/131072x1000": "16-bit spectra to decibels, with a background, resampling and dispersion",
    **{f"oct/131072x{samples}": "" for samples in (1024, 1536, 1664, 2048)},
    "frame/480p": "A pinned frame to a finished 1080p relief, with default settings",
    **{f"frame/{size}": "" for size in ("1080p", "4k", "8k")},
    "stream/1080p": "The same and tracking, with frames in flight, by the wall clock",
    "figures/1080p": "A pinned frame to lit figures of the foreground, without networks",
    "people/1080p": "A pinned frame to the labels of one followed person",
    "bodies/1080p": "A pinned frame to a lit body with a face and two hands, with every network",
    "show/1080p": "The same after 20 s of rain, at four samples per pixel",
    "volume/surface/512": "Orbiting 16-bit voxels with no empty space, at 1080p",
    **{f"volume/{kind}": "" for kind in ("mip/512", "translucent/512", "translucent/1024")},
    "cpu/photo/1080p": "The CPU backend's threshold, labels and measurements",
    **{f"cpu/{kind}": "" for kind in ("photo/4k", "noise/1080p", "spiral/1080p")},
}


def number(value: float) -> str:
    return f"{value:.1f}" if value < 20 else f"{value:,.0f}"


def row(name: str, times: dict[str, float]) -> str:
    peers = [
        f"{title} {number(times[key])}"
        for peer, title in PEERS.items()
        if (key := f"peer/{peer}/{name}") in times
    ]
    ceiling = times.get("ceiling/" + name)
    limit = f"{number(ceiling)}, {times[name] / ceiling:.1f}x" if ceiling else ""
    return f"| `{name}` | {WORK[name]} | {number(times[name])} | {'; '.join(peers)} | {limit} |\n"


def main() -> None:
    results = json.load(sys.stdin)["results"]
    times = {result["name"]: result["median_us"] for result in results}
    right = {result["name"] for result in results if result["correct"]}
    if faulty := [
        name for name in WORK if name not in right or times[name] < times.get("ceiling/" + name, 0)
    ]:
        sys.exit(f"these rows are missing, wrong or faster than their ceiling: {', '.join(faulty)}")
    header = "| Name | Work | voxscope | Peer | Ceiling |\n|---|---|---|---|---|\n"
    table = header + "".join(row(name, times) for name in WORK)
    PAGE.write_text(re.sub(re.escape(header) + r"(\|.*\n)*", lambda _: table, PAGE.read_text()))


if __name__ == "__main__":
    main()
