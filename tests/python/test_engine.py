import csv
import os
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np
import skimage.data
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from scipy.spatial.transform import Rotation

import voxscope


def blobs(shape, seed=1):
    smooth = ndimage.gaussian_filter(np.random.default_rng(seed).random(shape), 3)
    return (255 * (smooth - smooth.min()) / np.ptp(smooth)).astype(np.uint8)


class Engine(unittest.TestCase):
    def test_gives_the_table_of_analyze(self):
        frames = np.stack([np.roll(blobs((120, 160)), 2 * step, 1) for step in range(3)])
        file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "frames.tif"
        tifffile.imwrite(file, frames, photometric="minisblack")
        command = [os.environ["VOXSCOPE"], "analyze", file, "--preset", "nuclei", "--measure-speed"]
        rows = list(csv.DictReader(subprocess.check_output(command, text=True).splitlines()))
        engine = voxscope.Engine(preset="nuclei", measure_speed=True)
        tables = [engine.push(frame) for frame in frames]
        self.assertEqual(list(tables[0]), list(rows[0]))
        for name in set(rows[0]) - {"class"}:
            expected = [float(row[name] or "nan") for row in rows]
            assert_allclose(
                np.concatenate([table[name] for table in tables]), expected, atol=1e-3, err_msg=name
            )

    def test_what_was_chosen_can_be_pinned(self):
        frame = blobs((120, 160))
        engine = voxscope.Engine(preset="nuclei")
        areas = engine.push(frame)["area"]
        self.assertEqual(set(engine.chosen), {"blur", "flatten", "half_height", "split", "min_area"})
        pinned = voxscope.Engine(preset="nuclei", **engine.chosen)
        assert_array_equal(pinned.push(frame)["area"], areas)
        self.assertEqual(pinned.chosen, {})

    def test_a_preview_tells_an_animal_from_a_larger_thing_that_never_moves(self):
        frames = np.full((9, 80, 120), 200, np.uint8)
        frames[:, 45:65, 50:70] = 20
        for step, frame in enumerate(frames):
            frame[10:20, 10 + 11 * step : 20 + 11 * step] = 40
        engine = voxscope.Engine(preset="open-field")
        engine.preview(list(frames))
        assert_allclose([engine.push(frame)["x"][0] for frame in frames], 14.5 + 11 * np.arange(9))

    def test_labels_frames_of_any_type_and_layout(self):
        frame = blobs((70, 90))
        engine = voxscope.Engine(range=(140, 255), connectivity=4)
        for given in (frame, frame.astype(np.int64), frame.T, frame[::-1, ::2], np.dstack([frame] * 4)):
            engine.push(given)
            assert_array_equal(engine.labels(), ndimage.label(np.atleast_3d(given)[..., 0] >= 140)[0])

    def test_follows_the_order_of_the_channels(self):
        frame = np.full((4, 4, 3), (200, 20, 10), np.uint8)
        engine = voxscope.Engine(view="frame")
        self.assertEqual((engine.push(frame)["red"], engine.push(frame, "bgr")["red"]), (200, 10))
        assert_array_equal(engine.render(4, 4)[2, 2], (10, 20, 200, 255))

    def test_compares_frames_with_a_reference(self):
        ground = blobs((40, 50)) // 2
        frame = ground.copy()
        frame[10:20, 5:11] += 100
        engine = voxscope.Engine(range=(50, 255))
        engine.set_reference(ground)
        self.assertEqual(engine.push(frame)["area"].tolist(), [60])

    def test_counts_and_draws_a_volume(self):
        volume = blobs((20, 30, 40)).astype(np.int16) - 200
        engine = voxscope.Engine(range=(-50, 100))
        table = engine.load(volume, spacing=(2, 0.5, 0.5))
        expected, _ = ndimage.label(volume >= -50, np.ones((3, 3, 3)))
        assert_array_equal(engine.labels(), expected)
        assert_allclose(table["real_volume"], np.bincount(expected.ravel())[1:] / 2)
        self.assertGreater(engine.render(64, 48)[..., :3].max(), 150)

    def test_takes_labels_and_depth_beside_the_frame(self):
        frame, labels = blobs((30, 50)), np.zeros((30, 50), np.int64)
        labels[5:15, 10:20], labels[5:15, 20:25], labels[20:, 40:] = 7, 3, 7
        engine = voxscope.Engine(intrinsics="50,50,24.5,14.5")
        for given in (labels, labels.astype("u1"), labels.astype("f4"), np.asfortranarray(labels)):
            for dtype, metre in (("f4", 1), ("f8", 1), ("u2", 1000), ("i4", 1000)):
                rows = engine.push(frame, labels=given, depth=(labels * metre).astype(dtype))
                assert_array_equal(rows["mask_value"], [7, 3])
                assert_allclose(rows["red"], ndimage.mean(frame, labels, [7, 3]))
                assert_allclose([rows["z_m"], rows["area"], rows["track"]], [[7, 3], [200, 50], [1, 2]])
        assert_array_equal(engine.labels(), (labels == 7) + 2 * (labels == 3))
        for name, array, message in (
            ("labels", labels - 1, "add 1"),
            ("labels", labels / 2, "whole"),
            ("labels", labels[None], "30 rows"),
            ("depth", labels.T, "30 rows"),
            ("depth", frame, "8 bits"),
            ("pose", np.eye(3), "4x4"),
            ("pose", np.diag([1, 1, -1, 1]), "rotation"),
            ("pose", np.eye(4) + np.eye(4, k=-3), "last row"),
        ):
            self.assertRaisesRegex(ValueError, message, engine.push, frame, **{name: array})
        self.assertNotIn("mask_value", engine.push(frame))

    def test_fuses_at_the_given_poses_and_exports_the_mesh(self):
        file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "wall.stl"
        engine = voxscope.Engine(view="world", intrinsics="60,60,23.5,15.5", voxel_size=0.02)
        self.assertRaisesRegex(RuntimeError, "no frame", engine.export, file)
        for turn in ([0.3, -0.2, 0.5], [3, 0.2, 0.4], [0.4, 3, 0.2], [0.2, 0.4, 3]):
            pose = np.eye(4)
            pose[:3] = np.c_[Rotation.from_rotvec(turn).as_matrix(), [5, -7, 9]]
            engine.restart()
            for _ in range(3):
                engine.push(blobs((32, 48)), depth=np.ones((32, 48)), pose=pose)
            engine.export(file)
            corners = np.fromfile(file, "(3,)f4,(3,3)f4,u2", offset=84)["f1"].reshape(-1, 3)
            seen = (corners - pose[:3, 3]) @ pose[:3, :3]
            assert_allclose(np.median(seen[:, 2]), 1, atol=0.005)
            assert_allclose(np.ptp(seen[:, :2], axis=0), [0.8, 0.53], atol=0.08)
        self.assertRaisesRegex(ValueError, "end the name", engine.export, file.with_suffix(".txt"))

    def test_refuses_what_it_would_misread(self):
        with voxscope.Engine() as engine:
            for action, error, words in (
                (engine.table, RuntimeError, "no frame"),
                (lambda: engine.push(np.full((4, 4), -1)), ValueError, "0 to 65535"),
                (lambda: engine.push(np.zeros((3, 8, 8), np.uint8)), ValueError, "channels"),
                (lambda: engine.set(min_areas=3), ValueError, "no setting"),
                (lambda: voxscope.Engine("nuclie"), ValueError, "nuclei"),
            ):
                with self.subTest(words), self.assertRaisesRegex(error, words):
                    action()
        self.assertRaisesRegex(ValueError, "closed", engine.restart)

    def test_settings_choose_the_mode_as_their_flags_do(self):
        frame = np.full((40, 50), 200, np.uint8)
        frame[10:20, 5:11] = 30
        engine = voxscope.Engine(dark=True)
        self.assertEqual(engine.push(frame)["area"].tolist(), [60])
        engine.set(classes=["light=rgb:100-255,0-255,0-255"], zone=[])
        self.assertEqual(engine.table()["area"].tolist(), [1940])
        engine = voxscope.Engine(segment="regions", smooth=0, merge=0)
        engine.set(dark=True)
        self.assertEqual(engine.push(frame)["area"].tolist(), [1940, 60])

    def test_a_track_has_rows_once_it_is_long_enough(self):
        frames = np.zeros((4, 40, 200), np.uint8)
        frames[:, 20:30, 5:11] = frames[2, 2:5, 150:160] = 255
        engine = voxscope.Engine(range=(128, 255), min_track_length=3)
        self.assertEqual([engine.push(frame)["id"].tolist() for frame in frames], [[], [], [2], [1]])

    def test_warns_once_of_a_warning_and_never_of_a_note(self):
        frame = np.zeros((8, 8), np.uint8)
        with warnings.catch_warnings(record=True) as raised:
            warnings.simplefilter("always")
            engine = voxscope.Engine(backend="auto")
            engine.push(frame)
            self.assertEqual(raised, [])
            engine.set(roi="20,20,4,4")
            for _ in range(2):
                engine.restart()
                engine.push(frame)
        self.assertEqual([(each.category, each.filename) for each in raised], [(RuntimeWarning, __file__)])
        self.assertIn("--roi lies outside", str(raised[0].message))
        self.assertIn(str(raised[0].message), engine.problems)

    @unittest.skipUnless(Path(os.environ["VOXSCOPE"]).with_name("models").exists(), "this needs the models")
    def test_people_have_landmarks(self):
        engine = voxscope.Engine()
        engine.push(skimage.data.astronaut())
        with self.assertRaisesRegex(ValueError, "people"):
            engine.landmarks()
        engine.set(segment="people")
        points = engine.landmarks()
        self.assertEqual(set(points["track"]), set(engine.table()["track"]))
        self.assertEqual(np.count_nonzero(points["part"] == "face"), 468)
        eye = points["name"] == "left_eye"
        assert_allclose([*points["x"][eye], *points["y"][eye]], [246, 103], atol=8)

    def test_the_example_runs(self):
        example = Path(__file__).parents[2] / "examples/python/count_objects.py"
        lines = subprocess.check_output([sys.executable, "-B", example], text=True).splitlines()
        self.assertRegex(lines[0], r"^2 balls of .* at x = \[20.0, 60.0\]")
        self.assertEqual(lines[1:], [f"red track 1 at {x}, 13.5" for x in (7.5, 15.5, 23.5)])
