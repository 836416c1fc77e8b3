"""Exported meshes, read back by the formats' own specifications."""

import json
import re
import struct

import cv2
import numpy as np
from program import ProgramTest

COMPONENTS = {5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}


def read_glb(path):
    """Positions, linear colours and triangles."""
    data = path.read_bytes()
    magic, version, length, text_length = struct.unpack_from("<4sIII", data)
    assert (magic, version, length) == (b"glTF", 2, len(data))
    gltf = json.loads(data[20 : 20 + text_length])
    binary = data[28 + text_length :]

    def values(index):
        accessor = gltf["accessors"][index]
        view = gltf["bufferViews"][accessor["bufferView"]]
        kind, width = np.dtype(COMPONENTS[accessor["componentType"]]), WIDTHS[accessor["type"]]
        offset = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = view.get("byteStride", kind.itemsize * width), kind.itemsize
        return np.ndarray((accessor["count"], width), kind, binary, offset, strides)

    (primitive,) = gltf["meshes"][0]["primitives"]
    points = values(primitive["attributes"]["POSITION"])
    bounds = gltf["accessors"][primitive["attributes"]["POSITION"]]
    assert (points.min(0).tolist(), points.max(0).tolist()) == (bounds["min"], bounds["max"])
    triangles = values(primitive["indices"]).reshape(-1, 3) if "indices" in primitive else None
    return points, values(primitive["attributes"]["COLOR_0"])[:, :3] / 65535, triangles


def read_stl(path):
    facet = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    return np.frombuffer(path.read_bytes(), facet, offset=84)["corners"]


def volume_of(corners):
    return np.linalg.det(corners.astype(float)).sum() / 6


class Meshes(ProgramTest):
    def write_nrrd(self, solid, spacings="1 1 1"):
        sizes = " ".join(map(str, solid.shape[::-1]))
        header = (
            f"NRRD0004\ntype: uchar\ndimension: 3\nsizes: {sizes}\nspacings: {spacings}\nencoding: raw\n\n"
        )
        (self.folder / "in.nrrd").write_bytes(header.encode() + (solid * 200).astype(np.uint8).tobytes())

    def assert_printable(self, corners):
        triangles = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)[1].reshape(-1, 3)
        edges = [tuple(edge) for edge in triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)]
        self.assertEqual(len(set(edges)), len(edges))
        self.assertEqual(set(edges), {edge[::-1] for edge in edges})

    def test_every_edge_of_an_stl_has_two_faces(self):
        solid = np.random.default_rng(1).random((9, 10, 11)) < 0.2
        self.write_nrrd(solid)
        self.run_program("export in.nrrd -o out.stl")
        corners = read_stl(self.folder / "out.stl")
        self.assert_printable(corners)
        self.assertGreaterEqual(volume_of(corners), solid.sum())

    def test_a_volume_keeps_its_spacing_and_its_up(self):
        solid = np.zeros((8, 6, 6), bool)
        solid[0, 1:5, 1:5] = solid[:, 2, 2] = True  # A mast on a plate.
        self.write_nrrd(solid, "0.5 0.25 2")
        self.run_program("export in.nrrd -o out.stl")
        corners = read_stl(self.folder / "out.stl")
        self.assertAlmostEqual(volume_of(corners), solid.sum() * 0.5 * 0.25 * 2, 4)

        self.run_program("export in.nrrd -o out.glb")
        points, _, triangles = read_glb(self.folder / "out.glb")
        np.testing.assert_allclose(points.min(0), [-0.125, 0, -0.0625], atol=1e-6)
        np.testing.assert_allclose(points.max(0), [0.125, 2, 0.0625], atol=1e-6)
        self.assertLess(np.ptp(points[points[:, 1] > 1][:, 0]), 0.07)
        self.assertAlmostEqual(volume_of(points[triangles]), volume_of(corners) / 8**3, 6)

    def test_a_figure_stands_upright_in_its_colours(self):
        picture = np.zeros((120, 160, 3), np.uint8)
        picture[20:60, 50:90] = (128, 128, 255)
        picture[60:110, 50:90] = (128, 255, 128)
        picture[60:80, 90:130] = (255, 160, 128)
        cv2.imwrite(str(self.folder / "in.png"), picture)
        words = "export in.png --view figures --segment threshold --cubes 40 -o "
        self.run_program(words + "out.glb")
        points, colours, triangles = read_glb(self.folder / "out.glb")
        red, green, blue = (points[colours[:, channel] > 0.95].mean(0) for channel in range(3))
        self.assertGreater(red[1], green[1] + 0.5)
        self.assertGreater(blue[0], green[0] + 0.5)
        self.assertAlmostEqual(np.median(colours[colours[:, 0] > 0.95, 1]), 0.2159, 3)
        self.assertGreater(volume_of(points[triangles]), 0)

        self.run_program(words + "out.stl")
        corners = read_stl(self.folder / "out.stl")
        self.assert_printable(corners)
        self.assertEqual(np.ptp(corners.reshape(-1, 3), axis=0).argmax(), 2)
        self.run_program(words + "out.nrrd")
        sizes = re.search(rb"sizes: (\d+) (\d+) (\d+)", (self.folder / "out.nrrd").read_bytes())
        self.assertEqual((int(sizes[1]), int(sizes[3])), (40, 32))

    def test_the_points_and_the_world_stay_in_metres(self):
        depth = np.full((60, 80), 2000, np.uint16)
        depth[:30] = 1500
        cv2.imwrite(str(self.folder / "in.png"), depth)
        for view in "--view points", "":
            self.run_program(f"export in.png --intrinsics 80,80,39.5,29.5 {view} -o out.glb")
            points, _, triangles = read_glb(self.folder / "out.glb")
            self.assertEqual(triangles is None, bool(view))
            self.assertAlmostEqual(np.ptp(points[:, 0]), 2, delta=0.15)
            self.assertAlmostEqual(np.ptp(points[:, 2]), 0.5, delta=0.1)
            self.assertGreater(points[points[:, 2] > 0, 1].mean(), points[points[:, 2] < 0, 1].mean() + 0.4)

    def test_an_empty_scene_writes_no_mesh(self):
        self.write_nrrd(np.zeros((3, 3, 3), bool))
        self.refuses("export in.nrrd -o out.glb", 1, "empty")
        self.assertFalse((self.folder / "out.glb").exists())
