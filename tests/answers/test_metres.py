"""The public files from which 0.3.0 took wrong metres. Their expected.tsv gives each a command."""

import csv
import os
import re
from pathlib import Path

import cv2
import numpy as np
from numpy.testing import assert_allclose
from program import ProgramTest, column

DATA = Path(os.environ.get("VOXSCOPE_DATA", Path(__file__).parents[3] / "shared/data")) / "misread/metres"
PLACES = {
    "fisheye_key fisheye_five": (1.8, -0.6, 2),
    "distortion_key transposed opencv_xml kalibr open3d_json": (1.1, -0.6, 2),
    "rim": (1.55, 0, 2),
    "exr_v exr_equal_rgb float_mm": (0.1, 0, 0.75),
}
BALL = np.array([0.1, -0.2, 1])


class Metres(ProgramTest):
    def vertices(self):
        head, body = (self.folder / "o.ply").read_bytes().split(b"end_header\n", 1)
        types = {"float": "<f4", "double": "<f8", "uchar": "u1"}
        row = [(name, types[kind]) for kind, name in re.findall(r"property (\w+) (\w+)\n", head.decode())]
        found = np.frombuffer(body, row, int(re.search(rb"vertex (\d+)", head)[1]))
        return np.c_[found["x"], found["y"], found["z"]], found

    def expect_ball(self, centre):
        points, found = self.vertices()
        radii = np.linalg.norm(points[(found["red"] > 200) & (found["green"] < 60)] - centre, axis=1)
        self.assertAlmostEqual(np.median(radii), 0.2, delta=0.003)

    def check(self, case, output):
        rows = list(csv.DictReader(output.splitlines()))
        place = next((place for cases, place in PLACES.items() if case in cases.split()), None)
        if place:
            assert_allclose([column(rows, axis + "_m") for axis in "xyz"], np.c_[list(place)], atol=0.015)
        elif case in ("toe_in", "fisheye_pair"):
            metres = cv2.imread(str(self.folder / "o.pfm"), cv2.IMREAD_UNCHANGED)
            self.assertGreater(np.mean(metres > 0), 0.6)
            errors = metres[metres > 0] / (2 if case == "toe_in" else 0.6) - 1
            self.assertGreater(np.mean(abs(errors) < 0.05), 0.85)
        elif case in ("ms_names", "gap_numbers", "depth_starts_late", "depth_track"):
            assert_allclose(column(rows, "z_m"), np.ones(len(rows) if case == "depth_track" else 6))
            self.assertTrue(rows)
        elif case == "exr_z":
            self.assertRegex(output, r"min +0.75\nmax +0.75\n")
        elif case == "ns_lists":
            assert_allclose(column(rows, "time_s"), np.arange(6) / 30, atol=1e-5)
        elif case == "hidden":
            times = [column(rows, name)[0] for name in ("zone_a_s", "zone_b_s", "unseen_s")]
            assert_allclose(times, [0.3, 0.3, 6.7], atol=0.05)
        elif case == "long_way":
            self.assertAlmostEqual(self.vertices()[0][:, 0].max(), 901, delta=0.5)
        elif case == "corridor":
            points = self.vertices()[0]
            assert_allclose([*np.ptp(points[:, :2], axis=0), points[:, 2].max()], [1.5, 2.4, 7], rtol=0.1)
        else:
            self.expect_ball({"w_first": BALL, "map_grid": BALL + [4100, 2300, 40]}[case])

    def test_every_file_gives_its_right_result(self):
        if not DATA.exists() and os.environ.get("VOXSCOPE_REQUIRE_DATA") != "1":
            self.skipTest(f"{DATA} is absent; set VOXSCOPE_DATA to the folder of the public test data")
        for entry in DATA.iterdir():
            (self.folder / entry.name).symlink_to(entry)
        for line in (DATA / "expected.tsv").read_text().splitlines()[1:]:
            case, command, *_ = line.split("\t")
            with self.subTest(case):
                words = command.removeprefix("voxscope ")
                if case == "float_mm":
                    self.refuses(words, 1, "--depth-scale")
                    words += " --depth-scale 1000"
                self.check(case, self.run_program(words).stdout)
