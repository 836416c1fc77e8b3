"""Two sources with dropped frames, and depth in the units and files that its tools save."""

import struct
import subprocess

import cv2
import numpy as np
from numpy.testing import assert_allclose
from program import ProgramTest, column

SHAPE = (24, 48)
FLAGS = " --range 128:255 --intrinsics 45,45,23.5,11.5"
ALL, KEPT = range(8), [0, 1, 4, 5, 6, 7]


def box(instant, value, ground, dtype):
    """It moves by its own width, so it lies on the ground of every other instant."""
    image = np.full(SHAPE, ground, dtype)
    image[10:14, 4 + 5 * instant : 8 + 5 * instant] = value
    return image


def picture(instant):
    return box(instant, 255, 0, np.uint8)


def depth(instant):
    return box(instant, 1000, 3000, np.uint16)


def exr(**channels):
    """An uncompressed file of floats. A name's underscores are points."""

    def attribute(name, kind, value):
        return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value

    names = sorted(channels)
    listed = b"".join(name.replace("_", ".").encode() + struct.pack("<x4i", 2, 0, 1, 1) for name in names)
    window = struct.pack("<4i", 0, 0, SHAPE[1] - 1, SHAPE[0] - 1)
    head = struct.pack("<2i", 20000630, 2) + attribute("channels", "chlist", listed + b"\0")
    head += attribute("compression", "compression", b"\0") + attribute("lineOrder", "lineOrder", b"\0")
    head += attribute("dataWindow", "box2i", window) + attribute("displayWindow", "box2i", window) + b"\0"
    size = 4 * SHAPE[1] * len(names)
    places = len(head) + 8 * SHAPE[0] + (8 + size) * np.arange(SHAPE[0], dtype="<u8")
    row = b"".join(np.full(SHAPE[1], channels[name], "<f4").tobytes() for name in names)
    return head + places.tobytes() + b"".join(struct.pack("<2i", y, size) + row for y in range(SHAPE[0]))


class PairTest(ProgramTest):
    def save(self, name, image):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(self.folder / name), image)

    def ffmpeg(self, words, images=()):
        command = ["ffmpeg", "-v", "error", "-y", *words.split()]
        subprocess.run(command, cwd=self.folder, input=np.array(images).tobytes(), check=True)

    def film(self, name, images, options=""):
        kind = "gray" if images[0].dtype == np.uint8 else "gray16le"
        self.ffmpeg(f"-f rawvideo -pix_fmt {kind} -s 48x24 -r 10 -i - -c:v ffv1 {options} {name}", images)

    def expect(self, words, instants):
        rows = self.analyze(words + FLAGS)
        assert_allclose(column(rows, "left"), 4 + 5 * np.array(instants))
        assert_allclose(column(rows, "z_m"), 1)
        return rows


class Pairs(PairTest):
    def test_names_pair_whatever_they_count(self):
        for number, name in enumerate(
            (
                lambda i, _: f"{i:06}",
                lambda i, kind: f"cam2_{kind}_{i + 7}",
                lambda i, kind: f"frame-{10 * i:04}.{kind}",
                lambda i, kind: f"{1700000000 + i / 30 + len(kind) / 1000:.6f}",
                lambda i, kind: f"take_{kind}_{1700000000000 + 100 * i + len(kind)}.25000",
                lambda i, kind: f"{1700000000000000000 + 33333333 * i + 1000000 * len(kind)}",
                lambda i, kind: f"{5000000 + 33333 * i + 1000 * len(kind)}",
                lambda i, kind: f"2024-03-01_12-00-{i // 5:02}.{i % 5 * 200 + len(kind):03}",
                lambda i, kind: f"{'abcdefgh'[i]}x_{kind}",
            )
        ):
            for order, (pictures, depths) in enumerate(((ALL, KEPT), (KEPT, ALL))):
                with self.subTest(name(1, "rgb"), order=order):
                    place = f"{number}-{order}"
                    for i in pictures:
                        self.save(f"{place}/c/{name(i, 'rgb')}.png", picture(i))
                    for i in depths:
                        self.save(f"{place}/d/{name(i, 'depth')}.png", depth(i))
                    self.expect(f"{place}/c --depth {place}/d", KEPT)

    def test_eyes_pair_likewise(self):
        paint = np.random.default_rng(1).integers(0, 255, (8, 48, 104), np.uint8)
        for i in ALL:
            self.save(f"l/{i}.png", paint[i, :, :96])
        for i in KEPT:
            self.save(f"r/{i}.png", paint[i, :, 8:])
        words = "l --right r --range 0:255 --roi 24,8,48,32 --intrinsics 80,80,48,24 --baseline 0.1"
        rows = self.analyze(words)
        assert_allclose(column(rows, "frame"), KEPT)
        assert_allclose(column(rows, "z_m"), 1, atol=0.02)
        self.refuses("analyze " + words, 0, "no partner")

    def test_names_that_leave_it_in_doubt_stop(self):
        for i in ALL:
            self.save(f"c/{i}.png", picture(i))
            self.save(f"from_one/{i + 1}.png", depth(i))
            self.save(f"late/{i + 1}.png", depth(min(i + 1, 7)))
        self.refuses("analyze c --depth late" + FLAGS, 1, "--pair-by")
        self.expect("c --depth late --pair-by names", range(1, 8))
        self.expect("c --depth from_one --pair-by order", ALL)
        for i in KEPT:
            self.save(f"own_clock/{i + 500}.png", depth(i))
        self.refuses("analyze c --depth own_clock" + FLAGS, 1, "--pair-by")
        self.expect("c --depth own_clock --pair-by start", KEPT)

    def test_files_pair_with_a_video_by_frame_number(self):
        self.film("c.mkv", [picture(i) for i in ALL])
        for first in (0, 1):
            for i in KEPT:
                self.save(f"{first}/{i + first:04}.png", depth(i))
            self.expect(f"c.mkv --depth {first}", KEPT)

    def test_videos_pair_by_their_own_times(self):
        self.film("c.mkv", [picture(i) for i in ALL])
        self.film("late.mkv", [depth(i) for i in ALL[2:]], "-output_ts_offset 0.2")
        self.expect("c.mkv --depth late.mkv", ALL[2:])
        self.film("gap.mkv", [picture(i) for i in ALL], r"-vf select=not(between(n\,2\,3)) -fps_mode vfr")
        self.expect("gap.mkv --depth late.mkv", KEPT[2:])
        self.film("apart.mkv", [depth(i) for i in ALL], "-output_ts_offset 60")
        self.refuses("analyze c.mkv --depth apart.mkv" + FLAGS, 1, "--pair-by start")
        self.expect("c.mkv --depth apart.mkv --pair-by start", ALL)

    def test_a_depth_track_is_found_among_the_others(self):
        self.film("c.mkv", [picture(i) for i in ALL])
        self.film("d.mkv", [depth(i) for i in ALL])
        self.film("ir.mkv", [depth(i) // 2 for i in ALL])
        self.ffmpeg("-i d.mkv -i c.mkv -map 0 -map 1 -c copy two.mkv")
        self.expect("two.mkv --depth two.mkv", ALL)
        three = "-i c.mkv -i ir.mkv -i d.mkv -map 0 -map 1 -map 2 -c copy"
        self.ffmpeg(three + " -metadata:s:2 title=DEPTH kinect.mkv")
        self.expect("kinect.mkv --depth kinect.mkv", ALL)
        self.ffmpeg(three + " untitled.mkv")
        self.refuses("analyze untitled.mkv --depth untitled.mkv", 1, "2 of its tracks")

    def test_a_tum_recording_whole_or_apart_in_any_unit_of_time(self):
        for unit in (1, 10**3, 10**6, 10**9):
            for kind, instants, image in (("rgb", ALL, picture), ("depth", KEPT, lambda i: 5 * depth(i))):
                lines = ""
                for count, i in enumerate(instants):
                    self.save(f"tum/{kind}/{count}.png", image(i))
                    lines += f"{(1700000000 + i / 25) * unit:f} {kind}/{count}.png\n"
                (self.folder / f"tum/{kind}.txt").write_text(lines)
            for words in ("tum", "tum/rgb/ --depth tum/depth/"):
                assert_allclose(column(self.expect(words, KEPT), "time_s"), np.divide(KEPT, 25), atol=1e-5)
        (self.folder / "cal.yml").write_text("fx: 45\nfy: 45\ncx: 23.5\ncy: 11.5\ndepth_scale: 2500\n")
        assert_allclose(column(self.analyze("tum --range 128:255 --calibration cal.yml"), "z_m"), 2)


class Units(PairTest):
    def setUp(self):
        super().setUp()
        self.save("c.png", picture(0))

    def test_integers_are_millimetres_and_floats_metres(self):
        for dtype in ("i2", "i4", "u4", "f4", "f8"):
            self.write("d.tif", box(0, 1 if dtype[0] == "f" else 1000, 0 if dtype == "u4" else -1, dtype))
            self.expect("c.png --depth d.tif", [0])

    def test_floats_in_the_hundreds_stop(self):
        for scale in (100, 1000, 5000):
            self.write("d.tif", box(0, scale, 2 * scale, np.float32))
            self.refuses("analyze c.png --depth d.tif" + FLAGS, 1, "--depth-scale")
            self.refuses("export d.tif --view points -o o.ply", 1, "--depth-scale")
            self.expect(f"c.png --depth d.tif --depth-scale {scale}", [0])

    def test_exr_channels(self):
        colour = {"R": 0.2, "G": 0.3, "B": 0.4}
        for channels in (
            {"Z": 1},
            {"V": 1},
            {"Y": 1},
            {"R": 1},
            {"R": 1, "G": 1, "B": 1, "A": 0.5},
            colour | {"Z": 1},
            colour | {"depth_Z": 1, "normal_Z": 0.5},
            {"ViewLayer_Depth_Z": 1, "ViewLayer_Combined_R": 0.5},
        ):
            with self.subTest(channels):
                (self.folder / "d.exr").write_bytes(exr(**channels))
                self.expect("c.png --depth d.exr", [0])
        for content, message in (
            (exr(**colour), "no distances"),
            (exr(U=1, W=2), "U, W"),
            (exr(Z=1)[:-100], "cannot be decoded"),
        ):
            (self.folder / "d.exr").write_bytes(content)
            self.refuses("analyze c.png --depth d.exr", 1, message)

    def test_a_pfm_keeps_its_stored_values(self):
        def save(scale):
            ones = np.ones(SHAPE, "<f4" if scale < 0 else ">f4")
            (self.folder / "d.pfm").write_bytes(f"Pf\n48 24\n{scale}\n".encode() + ones.tobytes())

        for scale in (-1, 1.0, -0.003922):
            save(scale)
            self.expect("c.png --depth d.pfm", [0])
        save(-2.5)
        self.refuses("analyze c.png --depth d.pfm", 1, "--depth-scale")
        self.expect("c.png --depth d.pfm --depth-scale 1", [0])
