import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest import mock

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from skimage.measure import regionprops_table

import voxscope

RANKS = {4: 1, 8: 2, 6: 1, 18: 2, 26: 3}


def noise(shape, share=0.4, seed=1):
    return np.random.default_rng(seed).random(shape) < share


class EarlyTensor:
    """What is used of a tensor of PyTorch 1.x, whose DLPack has no bool."""

    is_cuda = False

    def __init__(self, array):
        self.array, self.dtype, self.shape = array, array.dtype, array.shape

    def detach(self):
        return self

    def view(self, dtype):
        return EarlyTensor(self.array.view(dtype))

    def new_empty(self, shape, dtype):
        return EarlyTensor(np.empty(shape, dtype))

    def __dlpack__(self, stream):
        if self.dtype == bool:
            raise RuntimeError("Bool type is not supported by dlpack")
        return self.array.__dlpack__()


class Label(unittest.TestCase):
    def check(self, mask, connectivity):
        expected, number = ndimage.label(
            mask, ndimage.generate_binary_structure(mask.ndim, RANKS[connectivity])
        )
        labels, count = voxscope.label(mask, connectivity)
        self.assertEqual((count, labels.dtype), (number, np.int32))
        assert_array_equal(labels, expected)

    def test_takes_a_bool_tensor_whose_dlpack_has_no_bool(self):
        mask = noise((40, 70))[::2, 3:]
        torch = SimpleNamespace(Tensor=EarlyTensor, uint8=np.uint8, int32=np.int32)
        with mock.patch.dict(sys.modules, torch=torch):
            labels, count = voxscope.label(EarlyTensor(mask), 4)
        expected, number = ndimage.label(mask)
        self.assertEqual(count, number)
        assert_array_equal(labels.array, expected)

    def test_equals_scipy(self):
        flat = [(1, 1), (1, 70), (70, 1), (45, 64), (130, 131)]
        solid = [(1, 20, 33), (40, 1, 1), (9, 1, 65), (7, 9, 1), (17, 35, 97), (6, 6, 128)]
        for shape in flat + solid:
            for share in (0, 0.1, 0.25, 0.6, 1):
                for connectivity in (4, 8) if len(shape) == 2 else (6, 18, 26):
                    with self.subTest(shape=shape, share=share, connectivity=connectivity):
                        self.check(noise(shape, share), connectivity)

    def test_a_volume_reads_4_as_6_and_8_as_26(self):
        mask = noise((8, 9, 10), 0.15)
        assert_array_equal(voxscope.label(mask)[0], voxscope.label(mask, 26)[0])
        assert_array_equal(voxscope.label(mask, 4)[0], voxscope.label(mask, 6)[0])

    def test_takes_every_integer_type_and_layout(self):
        mask = noise((12, 40, 70))
        for dtype in ("?", "u1", "i1", "u2", ">i2", "u4", "i4", "u8", "i8"):
            high_bit = np.array(1 if dtype == "?" else -1 << (8 * np.dtype(dtype).itemsize - 1)).astype(dtype)
            values = (mask * high_bit).astype(dtype)
            values.flags.writeable = False
            for view in (values, values.T, values[::-1, 1::3, ::-2], np.broadcast_to(values[0], (3, 40, 70))):
                with self.subTest(dtype=dtype, strides=view.strides):
                    assert_array_equal(voxscope.label(view, 6)[0], ndimage.label(view != 0)[0])
        unaligned = np.zeros(mask.shape, [("pad", "u1"), ("value", "i4")])["value"]
        unaligned[mask] = 7
        self.check(unaligned, 6)

    def test_an_empty_array_has_no_objects(self):
        labels, count = voxscope.label(np.zeros((0, 5), bool))
        self.assertEqual((labels.shape, count, len(voxscope.measure(labels)["id"])), ((0, 5), 0, 0))

    def test_refuses_the_rest(self):
        for mask, connectivity, error, words in (
            (np.ones((2, 2)), 8, TypeError, "float64"),
            (np.ones((2, 2), object), 8, TypeError, "object"),
            ([[1]], 8, TypeError, "not list"),
            (np.ma.ones((2, 2), bool), 8, TypeError, "masked"),
            (np.ones(4, bool), 8, ValueError, "1 dimensions"),
            (np.ones((2, 2, 2, 2), bool), 8, ValueError, "4 dimensions"),
            (np.ones((2, 2), bool), 26, ValueError, "4 or 8 in 2D"),
            (np.ones((2, 2), bool), 2, ValueError, "connectivity 2"),
            (np.ones((1, 70000), bool), 8, ValueError, "65535"),
        ):
            with self.subTest(words), self.assertRaisesRegex(error, words):
                voxscope.label(mask, connectivity)

    def test_threads_do_not_disturb_each_other(self):
        together = threading.Barrier(4)

        def work(seed):
            together.wait()
            for turn in range(5):
                self.check(noise((200 + seed, 300), seed=10 * seed + turn), 8)
            voxscope.release_memory()

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(4)))


class Measure(unittest.TestCase):
    def check(self, labels, image):
        names = ["label", "area", "centroid", "bbox", "intensity_mean", "intensity_min", "intensity_max"]
        names += ["axis_major_length", "axis_minor_length"] if labels.ndim == 2 else []
        expected = regionprops_table(labels, image.astype(float), names)
        table = voxscope.measure(labels, image)
        pairs = {"id": "label", "area" if labels.ndim == 2 else "voxels": "area"}
        pairs |= {f"{kind}_intensity": f"intensity_{kind}" for kind in ("mean", "min", "max")}
        pairs |= {"major": "axis_major_length", "minor": "axis_minor_length"} if labels.ndim == 2 else {}
        axes = [("z", "front", "depth"), ("y", "top", "height"), ("x", "left", "width")][-labels.ndim :]
        for axis, (centre, first, side) in enumerate(axes):
            pairs |= {centre: f"centroid-{axis}", first: f"bbox-{axis}"}
            assert_array_equal(table[first] + table[side], expected[f"bbox-{axis + labels.ndim}"])
        for own, theirs in pairs.items():
            assert_allclose(table[own], expected[theirs], atol=1e-6, err_msg=own)
        assert_allclose(
            table["total_intensity"], ndimage.sum_labels(image.astype(float), labels, table["id"])
        )

    def test_equals_scikit_image(self):
        for shape in ((60, 75), (9, 20, 37)):
            labels, _ = voxscope.label(noise(shape, 0.3), 4)
            values = np.random.default_rng(2).normal(0, 40, shape)
            for dtype in ("u1", "i2", "i8", "f4", "f8"):
                self.check(labels, (abs(values) if dtype == "u1" else values).astype(dtype))

    def test_takes_labels_from_elsewhere(self):
        labels = np.random.default_rng(3).choice([0, 5, 9, 40000], (30, 50)).astype(np.uint16)
        self.check(labels.T[::-1], np.arange(1500).reshape(50, 30))

    def test_labels_may_be_far_apart(self):
        labels = np.zeros((6, 8), np.int64)
        labels[0, :3], labels[2, 2], labels[5] = 2**32 - 2, 2**24, 7
        table = voxscope.measure(labels)
        assert_array_equal([table["id"], table["area"]], [[7, 2**24, 2**32 - 2], [8, 1, 3]])

    def test_true_is_1_whatever_its_byte(self):
        mask = np.array([[0, 255, 1], [2, 0, 0]], np.uint8).view(bool)
        table = voxscope.measure(mask, mask)
        assert_array_equal([table[name] for name in ("id", "area", "total_intensity")], [[1], [3], [3]])

    def test_nan_spreads_as_in_numpy(self):
        image = np.array([[np.nan, np.nan], [1, np.nan], [np.inf, -np.inf], [np.inf, np.inf], [2, 3]])
        table = voxscope.measure(np.arange(10).reshape(5, 2) // 2 + 1, image)
        assert_array_equal([table["min_intensity"], table["max_intensity"]], [image.min(1), image.max(1)])

    def test_gives_colours_their_means(self):
        image = np.random.default_rng(4).integers(0, 255, (4, 5, 3))
        table = voxscope.measure(np.ones((4, 5), int), image)
        assert_allclose([table[name][0] for name in ("red", "green", "blue")], image.mean((0, 1)))

    def test_refuses_what_it_would_misread(self):
        ones = np.ones((3, 3), int)
        for labels, image, error, words in (
            (-ones, None, ValueError, "negative"),
            (ones << 40, None, ValueError, "limit"),
            (ones * 1.0, None, TypeError, "float64"),
            (ones, ones[1:], ValueError, "shape"),
            (ones, ones.astype(np.float16), TypeError, "float16"),
        ):
            with self.subTest(words), self.assertRaisesRegex(error, words):
                voxscope.measure(labels, image)
