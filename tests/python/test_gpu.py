"""Arrays on the GPU against the same arrays on the host, which test_labels holds against SciPy."""

import importlib
import os
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import voxscope


class OnTheGpu:
    def setUp(self):
        try:
            self.xp = importlib.import_module(self.module)
            self.upload(np.zeros(1))
        except (ImportError, RuntimeError, AssertionError) as error:
            if os.environ.get("VOXSCOPE_REQUIRE_GPU") == "1":
                raise
            self.skipTest(f"no GPU, or no {self.module} for it: {error}")
        self.random = np.random.default_rng(1)

    def test_labels_and_measures_in_place(self):
        for shape, connectivity in (((300, 640), 8), ((301, 333), 4), ((20, 50, 96), 26), ((9, 31, 45), 18)):
            values = self.random.integers(0, 100, shape).astype(np.int16)
            for dtype in ("?", "u1", "i2", "i4", "i8"):
                for part in (np.s_[...], np.s_[1::2, 3:]):
                    mask = (values < 20).astype(dtype)
                    given = self.upload(mask)[part]
                    labels, count = voxscope.label(given, connectivity)
                    expected, number = voxscope.label(mask[part], connectivity)
                    self.assertEqual(
                        (type(labels), labels.device, count), (type(given), given.device, number)
                    )
                    assert_array_equal(self.download(labels), expected)
            table = voxscope.measure(labels, self.upload(values)[part])
            for name, column in voxscope.measure(expected, values[part]).items():
                assert_allclose(table[name], column, err_msg=name)

    def test_waits_for_the_callers_stream(self):
        mask = self.upload(np.zeros((512, 512), bool))
        slow = self.upload(np.ones((4096, 4096), np.float32))
        for row in range(0, 10, 2):
            with self.new_stream():
                mask[row] = (slow @ slow @ slow)[0, :512] > 0
                self.assertEqual(voxscope.label(mask)[1], row // 2 + 1)

    def test_an_engine_takes_and_gives_them(self):
        frame = self.random.integers(0, 255, (90, 131, 3)).astype(np.uint8)
        for backend in ("cuda", "cpu"):
            engine = voxscope.Engine(range=(150, 255), backend=backend)
            for given in (frame, frame[..., 1].astype(np.int32) * 2, (frame / 60000).astype(np.float32)):
                expected, labels = engine.push(given), engine.labels()
                assert_array_equal(engine.push(self.upload(given))["red"], expected["red"])
                assert_array_equal(self.download(engine.labels()), labels)

    def test_an_engine_takes_labels_depth_and_a_pose_from_either_place(self):
        frame = self.random.integers(0, 255, (90, 131, 3)).astype(np.uint8)
        beside = {
            "labels": self.random.integers(0, 3000, (90, 131)) << 20,
            "depth": self.random.random((90, 131), np.float32),
            "pose": np.eye(4),
        }
        expected = voxscope.Engine(backend="cpu").push(frame, **beside)
        there = {name: self.upload(array) for name, array in beside.items()}
        for backend in ("cuda", "cpu"):
            for given in (frame, self.upload(frame)):
                for name, column in voxscope.Engine(backend=backend).push(given, **there).items():
                    assert_array_equal(column, expected[name], name)

    def test_refuses_a_mixture(self):
        ones = np.ones((2, 2), np.int32)
        self.assertRaisesRegex(ValueError, "both", voxscope.measure, self.upload(ones), ones)


class CuPy(OnTheGpu, unittest.TestCase):
    module = "cupy"

    def upload(self, array):
        return self.xp.asarray(array)

    def download(self, array):
        return array.get()

    def new_stream(self):
        self.xp.cuda.Device().synchronize()
        return self.xp.cuda.Stream(non_blocking=True)


class PyTorch(OnTheGpu, unittest.TestCase):
    module = "torch"

    def upload(self, array):
        return self.xp.from_numpy(array).cuda()

    def download(self, array):
        return array.cpu().numpy()

    def new_stream(self):
        self.xp.cuda.synchronize()
        return self.xp.cuda.stream(self.xp.cuda.Stream())
