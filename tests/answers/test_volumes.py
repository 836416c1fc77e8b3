"""analyze on volumes, against SciPy."""

import json

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from program import ProgramTest, column
from scipy import ndimage

SPACE = """space: left-posterior-superior
space directions: (0,0.5,0) (-0.25,0,0) (0,1,2)
space origin: (10,20,30)
"""
TYPES = {"int16": "short", "uint8": "uchar", "float32": "float", "uint32": "uint"}


def hills(shape=(14, 30, 45), seed=1):
    smooth = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), 1)
    return (smooth / smooth.std() * 300 - 500).astype(np.int16)


def components(mask, rank=3):
    return ndimage.label(mask, ndimage.generate_binary_structure(3, rank))[0]


class Volumes(ProgramTest):
    def write_nrrd(self, name, array, fields=""):
        sizes = " ".join(map(str, array.shape[::-1]))
        header = f"NRRD0004\ntype: {TYPES[array.dtype.name]}\ndimension: 3\nsizes: {sizes}\n{fields}"
        (self.folder / name).write_bytes(
            f"{header}endian: little\nencoding: raw\n\n".encode() + array.tobytes()
        )

    def count(self, words):
        rows = self.analyze(words + " --labels labels.nrrd")
        header, data = (self.folder / "labels.nrrd").read_bytes().split(b"\n\n", 1)
        self.header = header.decode()
        sizes = self.header.split("sizes: ")[1].split()[:3]
        return rows, np.frombuffer(data, np.uint32).reshape([int(side) for side in sizes[::-1]])

    def test_numbers_as_scipy_does(self):
        volume = hills()
        self.write_nrrd("a.nrrd", volume)
        for flag, rank in (("", 3), ("4", 1), ("6", 1), ("18", 2), ("26", 3)):
            _, labels = self.count("a.nrrd --range=-150:-20" + (flag and " --connectivity " + flag))
            assert_array_equal(labels, components((volume >= -150) & (volume <= -20), rank))

    def test_measures_in_the_scans_own_space(self):
        volume = hills()
        self.write_nrrd("a.nrrd", volume, SPACE + 'space units: "mm" "mm" "mm"\n')
        rows, labels = self.count("a.nrrd --range -100:32767")
        self.assertIn(SPACE, self.header)
        ids = np.arange(1, labels.max() + 1)
        z, y, x = np.array(ndimage.center_of_mass(labels > 0, labels, ids)).T
        voxels = np.bincount(labels.ravel())[1:]
        expected = {"id": ids, "voxels": voxels, "x": x, "y": y, "z": z, "real_volume": voxels / 4}
        expected |= {"real_x": 10 - y / 4, "real_y": 20 + x / 2 + z, "real_z": 30 + 2 * z}
        for name, function in (("mean", ndimage.mean), ("min", ndimage.minimum), ("max", ndimage.maximum)):
            expected[name + "_intensity"] = function(volume, labels, ids)
        for axis, (first, side) in enumerate((("front", "depth"), ("top", "height"), ("left", "width"))):
            spans = [box[axis] for box in ndimage.find_objects(labels)]
            expected |= {
                first: [span.start for span in spans],
                side: [span.stop - span.start for span in spans],
            }
        for name, values in expected.items():
            assert_allclose(column(rows, name), values, atol=1e-6, err_msg=name)
        self.assertEqual(rows[0]["unit"], "mm")

    def test_filters_by_size_and_border(self):
        volume = hills()
        self.write_nrrd("a.nrrd", volume)
        rows, labels = self.count("a.nrrd --range 0:9999 --min-area 3 --max-area 20 --drop-border")
        every = components(volume >= 0)
        sizes = np.bincount(every.ravel())
        inner = np.bincount(every[1:-1, 1:-1, 1:-1].ravel(), minlength=len(sizes))
        assert_array_equal(labels, components(((sizes >= 3) & (sizes <= 20) & (inner == sizes))[every]))
        assert_array_equal(column(rows, "voxels"), np.bincount(labels.ravel())[1:])
        self.assertGreater(len(rows), 3)

    def test_a_range_is_in_the_datas_own_values(self):
        self.write_nrrd("f.nrrd", np.array([[[0.1, 0, np.nan, 0, 0.3, 0, 0.31]]], np.float32))
        self.assertEqual(column(self.analyze("f.nrrd --range 0.1:0.3"), "x").tolist(), [0, 4])
        self.write_nrrd("u.nrrd", np.array([[[2**31 + 1, 0, 2**31 + 2]]], np.uint32))
        self.assertEqual(column(self.analyze(f"u.nrrd --range {2**31 + 2}:{2**31 + 2}"), "x").tolist(), [2])
        self.assertEqual(self.analyze("u.nrrd --range=-5:-1"), [])

    def test_pages_and_folders_are_volumes_only_with_3d(self):
        stack = ((hills() > -50) * 200).astype(np.uint8)
        self.write(
            "stack.tif",
            stack,
            imagej=True,
            resolution=(2, 2),
            metadata={"spacing": 3, "unit": "um", "axes": "ZYX"},
        )
        for z, page in enumerate(stack):
            self.write(f"pages/{z}.tif", page)
        self.assertIn("frame", self.analyze("stack.tif --range 1:255")[0])
        for words in ("stack.tif --3d", "pages --3d --pixel-size 0.5x0.5x3um"):
            rows, labels = self.count(words)
            assert_array_equal(labels, components(stack))
            assert_allclose(column(rows, "real_volume"), 0.75 * column(rows, "voxels"))

    def test_several_volumes_share_a_table(self):
        for name, seed in (("a", 1), ("b", 2)):
            self.write_nrrd(name + ".nrrd", hills(seed=seed))
        lines = self.run_program(
            "analyze a.nrrd b.nrrd --range 0:999 --format jsonl --labels out/%s.nrrd"
        ).stdout
        files = [json.loads(line)["file"] for line in lines.splitlines()]
        self.assertEqual(files.count("b.nrrd"), components(hills(seed=2) >= 0).max())
        self.assertEqual(sorted(file.name for file in (self.folder / "out").iterdir()), ["a.nrrd", "b.nrrd"])

    def test_refusals(self):
        self.write_nrrd("a.nrrd", hills())
        self.write("b.tif", np.zeros((4, 4), np.uint8))
        self.refuses("analyze a.nrrd --labels l.tif", 2, ".nrrd")
        self.refuses("analyze a.nrrd --labels a.nrrd", 1, "a.nrrd")
        self.refuses("analyze a.nrrd a.nrrd --labels l.nrrd", 2, "%s")
        self.refuses("analyze a.nrrd --per-track t.csv", 2, "for frames")
        self.refuses("analyze b.tif a.nrrd", 2, "it is a volume")
        self.refuses("analyze b.tif --range 0.5:1", 2, "whole numbers")
        self.refuses("analyze a.nrrd --open 2", 0, "--open has no effect")
