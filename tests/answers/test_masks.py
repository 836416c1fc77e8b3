"""Label images from other programs, against scikit-image's regionprops."""

import struct
import zlib

import cv2
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from program import column
from skimage.measure import regionprops_table
from test_pairs import ALL, KEPT, PairTest, box, depth, picture

SHAPE = (37, 53)


def cells():
    """Each touches others, and each lies in several pieces."""
    coarse = np.random.default_rng(3).integers(0, 12, (8, 11), np.uint8)
    return np.kron(coarse, np.ones((5, 5), np.uint8))[: SHAPE[0], : SHAPE[1]]


def in_raster_order(masks):
    values, firsts, places = np.unique(masks, return_index=True, return_inverse=True)
    ranks = np.argsort(np.argsort(np.where(values == 0, -1, firsts))) + (values[0] != 0)
    return ranks[places].reshape(masks.shape)


def palette_png(indices, palette):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    head = b"IHDR" + struct.pack(">2I5B", *indices.shape[::-1], 8, 3, 0, 0, 0)
    rows = b"IDAT" + zlib.compress(np.pad(indices, ((0, 0), (1, 0))).tobytes())
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (head, b"PLTE" + palette, rows, b"IEND")))


class Masks(PairTest):
    def setUp(self):
        super().setUp()
        self.grey = np.random.default_rng(4).integers(0, 255, SHAPE, np.uint8)
        self.save("c.png", self.grey)

    def expect_masks(self, flags, masks, grey=None):
        rows = self.analyze(f"c.png --masks {flags} --labels out.tif")
        labels = cv2.imread(str(self.folder / "out.tif"), cv2.IMREAD_UNCHANGED)
        assert_array_equal(labels, in_raster_order(masks))
        names = ("area", "centroid", "intensity_mean")
        known = regionprops_table(labels, self.grey if grey is None else grey, names)
        for own, other in zip(("area", "y", "x", "red"), known.values(), strict=True):
            assert_allclose(column(rows, own), other, atol=1e-3)
        assert_array_equal(np.r_[0, column(rows, "mask_value")][labels], masks)

    def test_each_value_is_one_segment_in_any_type(self):
        for dtype in ("u1", "i1", "u2", "i2", "i4", "u4", "i8", "f4", "f8"):
            with self.subTest(dtype):
                top = {"u2": 60000, "i4": 2**30, "u4": 2**32 - 13, "i8": 2**31}.get(dtype, 0)
                masks = np.where(cells() > 0, cells().astype(int) + top, 0)
                self.write("m.tif", masks.astype(dtype))
                self.expect_masks("m.tif", masks)

    def test_colours_and_palettes(self):
        masks = cells()
        self.save("grey.png", np.dstack([masks] * 3))
        self.expect_masks("grey.png", masks)
        self.save("colours.png", np.dstack([masks % 3, masks // 3, 0 * masks]))
        self.expect_masks("colours.png", masks % 3 + 256 * (masks // 3).astype(int))
        (self.folder / "palette.png").write_bytes(palette_png(masks, b"\xff\xff\xff" * 12))
        self.expect_masks("palette.png", masks)

    def test_more_values_than_the_tables_hold(self):
        self.grey = np.zeros((90, 111), np.uint8)
        self.save("c.png", self.grey)
        masks = 4096 * (np.random.default_rng(5).permutation(self.grey.size).reshape(self.grey.shape) + 1)
        self.write("m.tif", masks.astype(np.uint32))
        rows = self.analyze("c.png --masks m.tif")
        assert_array_equal(column(rows, "mask_value"), masks.ravel())

    def test_the_picture_s_changes_and_filters_apply_and_its_mode_does_not(self):
        masks = cells()
        self.save("m.png", masks)
        self.expect_masks("m.png --mirror", masks[:, ::-1], self.grey[:, ::-1])
        self.expect_masks("m.png --roi 7,0,46,30", np.pad(masks[:30, 7:], ((0, 7), (7, 0))))
        self.expect_masks("m.png --min-area 160", np.where(np.bincount(masks.ravel())[masks] < 160, 0, masks))
        self.expect_masks("m.png --range 0:9 --open 3", masks)
        self.refuses("analyze c.png --masks m.png --range 0:9", 0, "--range has no effect with --masks")

    def test_masks_are_undistorted_with_the_picture(self):
        self.save("c.png", box(7, 255, 0, np.uint8))
        (self.folder / "cal.yml").write_text("K: [40, 0, 24, 0, 40, 12, 0, 0, 1]\nD: [-0.3, 0, 0, 0, 0]\n")
        found, given = (
            self.analyze(f"c.png --calibration cal.yml --mirror {flags}")
            for flags in ("--range 128:255", "--masks c.png")
        )
        assert_allclose(column(given, "x"), column(found, "x"), atol=0.5)

    def test_masks_pair_as_depth_does_and_beside_it(self):
        for i in ALL:
            self.save(f"c/t{i}.png", picture(i))
            self.save(f"d/t{i}.png", depth(i))
        for i in KEPT:
            self.save(f"m/t{i}_cp_masks.png", box(i, 300 + i, 0, np.uint16))
        rows = self.analyze("c --masks m --depth d")
        for name, values in (("frame", KEPT), ("mask_value", np.add(KEPT, 300)), ("z_m", 1), ("red", 255)):
            assert_allclose(column(rows, name), values)
        self.film("c.mkv", [picture(i) for i in ALL])
        self.film("m.mkv", [box(i, 7, 0, np.uint8) for i in ALL[2:]], "-output_ts_offset 0.2")
        rows = self.analyze("c.mkv --masks m.mkv")
        for name, values in (("frame", ALL[2:]), ("mask_value", 7), ("track", 1), ("red", 255)):
            assert_allclose(column(rows, name), values)

    def test_what_would_be_misread_is_refused(self):
        self.save("m.png", cells())
        self.save("m.jpg", cells())
        self.save("small.png", cells()[1:])
        self.write("odds.tif", cells() / 12)
        self.write("minus.tif", cells().astype(np.int16) - 1)
        self.ffmpeg("-i m.png -c:v mpeg4 m.avi")
        for flags, status, message in (
            ("m.jpg", 1, "PNG"),
            ("m.avi", 1, "FFV1"),
            ("small.png", 1, "53x36"),
            ("odds.tif", 1, "whole numbers"),
            ("minus.tif", 1, "add 1"),
            ("m.png --csv m.png", 1, "replace the input"),
            ("m.png --3d", 2, "volume"),
        ):
            with self.subTest(flags):
                self.refuses("analyze c.png --masks " + flags, status, message)
