"""What is found from the data, on generated pictures whose answers are known."""

import re

import numpy as np
from program import ProgramTest, column
from scipy import ndimage


def balls(shape, centres, radius, sides=1):
    places = np.moveaxis(np.indices(shape), 0, -1)
    return np.any([(((places - at) * sides) ** 2).sum(-1) <= radius**2 for at in centres], 0)


def noisy(values, sigma, dtype=np.uint8, seed=0):
    values = values + np.random.default_rng(seed).normal(0, sigma, np.shape(values))
    return values.round().clip(0, np.iinfo(dtype).max).astype(dtype)


def nuclei(diameter):
    """Twelve, of which four pairs touch, under uneven light. Their contrast is 1."""
    centres = [(1.2 + 1.8 * row, x) for row in range(4) for x in (1.2, 2.1, 4.5)]
    shape = (round(7.8 * diameter), 6 * diameter)
    mask = balls(shape, np.multiply(centres, diameter), diameter / 2)
    return ndimage.gaussian_filter(mask * 1.0, diameter / 30) + np.linspace(1, 1.4, shape[1])


def flags_in(text):
    (flags,) = re.findall(r"chose (--.*?) for ", text)
    return flags


class Sizes(ProgramTest):
    def counts(self, words):
        return list(column(self.analyze(words + " --per-frame -"), "count"))

    def test_nuclei_are_counted_at_any_size_depth_and_noise(self):
        self.write("plate/1.tif", noisy(60 * nuclei(10), 2))
        self.write("plate/2.tif", noisy(8 * nuclei(30), 1))
        self.write("plate/3.tif", noisy(900 * nuclei(90), 500, np.uint16))
        done = self.run_program("analyze plate --preset nuclei --per-frame counts.csv")
        self.assertEqual(list(column(self.table("counts.csv"), "count")), [12] * 3)
        self.assertIn("--flatten", flags_in(done.stderr))

    def test_the_printed_flags_give_the_same_table_and_given_numbers_stay(self):
        self.write("a.tif", noisy(60 * nuclei(24), 9))
        done = self.run_program("analyze a.tif --preset nuclei --min-area 7 --save-preset saved.json")
        self.assertNotIn("--min-area", flags_in(done.stderr))
        pinned = self.run_program("analyze a.tif --preset nuclei --min-area 7 " + flags_in(done.stderr))
        self.assertEqual(pinned.stdout, done.stdout)
        self.assertNotIn("chose", pinned.stderr)
        self.assertEqual(self.run_program("analyze a.tif --preset saved.json").stdout, done.stdout)

    def test_an_empty_well_has_no_nuclei_and_a_warning(self):
        self.write("a.tif", noisy(np.full((150, 150), 400), 20, np.uint16))
        self.assertEqual(self.counts("a.tif --preset nuclei"), [0])
        self.refuses("analyze a.tif --preset nuclei", 0, "nothing stands out")

    def test_a_time_lapse_keeps_one_choice(self):
        for frame in range(3):
            self.write(f"frames/{frame}.tif", noisy(60 * nuclei(20), 2 + 10 * frame, seed=frame))
        self.assertNotIn("other sizes", self.run_program("analyze frames --preset nuclei").stderr)

    def test_touching_nuclei_in_thick_slices_are_parted_even_if_the_file_hides_their_thickness(self):
        centres = [(z, y, x) for z in (6, 16) for y in (14, 40) for x in (14, 30, 56)]
        stack = noisy(
            300 + 200 * ndimage.gaussian_filter(balls((23, 54, 70), centres, 9, (2.5, 1, 1)) * 1.0, 0.6),
            40,
            np.uint16,
        )
        self.write("a.tif", stack)
        for words in (" --pixel-size 1x1x2.5um", ""):
            rows = self.analyze("a.tif --3d --preset nuclei" + words)
            found = sorted(zip(*(column(rows, axis).round() for axis in "zyx"), strict=True))
            np.testing.assert_allclose(found, centres, atol=1)

    def test_a_volume_is_blurred_flattened_and_filled_as_scipy_does_it(self):
        values = ndimage.gaussian_filter(np.random.default_rng(2).normal(size=(14, 30, 41)), 1.5)
        stack = np.interp(values, (values.min(), values.max()), (0, 65535)).astype(np.uint16)
        self.write("a.tif", stack)
        blurred = ndimage.gaussian_filter(stack * 1.0, (1, 2, 2), mode="nearest", truncate=3)
        mask = ndimage.white_tophat(blurred, (7, 13, 13), mode="nearest") >= 6000
        rows = self.analyze("a.tif --3d --pixel-size 1x1x2um --blur 2 --flatten 6 --range 6000:65535")
        expected = np.bincount(ndimage.label(mask, np.ones((3, 3, 3)))[0].ravel())[1:]
        np.testing.assert_allclose(column(rows, "voxels"), expected, atol=3)
        shell = balls((15, 15, 15), [(7, 7, 7)], 6)
        self.write("b.tif", np.uint8(shell & ~balls(shell.shape, [(7, 7, 7)], 3)))
        self.assertEqual(list(column(self.analyze("b.tif --3d --fill-holes"), "voxels")), [shell.sum()])


class Animals(ProgramTest):
    def film(self, paths, contrast=-110, change=None):
        """Discs at each frame's (y, x), on a textured floor with a wall and a stain."""
        floor = 130 + 60 * ndimage.gaussian_filter(np.random.default_rng(3).normal(size=(120, 160)), 3)
        floor[:, :12] += 0.7 * contrast
        floor[100:103, 140:143] += contrast / 2
        frames = np.array([floor + contrast * balls(floor.shape, centres, 7) for centres in paths])
        if change:
            change(frames)
        self.write("a.tif", noisy(frames, 3))

    def follows(self, paths, frames=slice(None)):
        rows = self.analyze(f"a.tif --preset open-field --animals {len(paths[0])}")
        self.assertEqual(len({row["track"] for row in rows}), len(paths[0]))
        for path in np.moveaxis(paths, 1, 0):
            first = min(
                rows,
                key=lambda row, at=path[0]: (
                    row["frame"] != "0",
                    np.hypot(float(row["y"]) - at[0], float(row["x"]) - at[1]),
                ),
            )
            own = {
                int(row["frame"]): (float(row["y"]), float(row["x"]))
                for row in rows
                if row["track"] == first["track"]
            }
            found = [own.get(frame, (0, 0)) for frame in range(len(path))]
            np.testing.assert_allclose(found[frames], path[frames], atol=2.5)

    def test_animals_that_never_move_are_found_whether_dark_or_bright(self):
        paths = [[(30, 50), (80, 100), (80, 113)]] * 10
        for contrast in (-110, 100):
            self.film(paths, contrast)
            self.follows(paths)

    def test_one_that_rests_for_most_of_the_clip_stays_found_and_leaves_no_ghost(self):
        paths = [[(60, 40 + 9 * max(frame - 30, 0)), (20, 130)] for frame in range(40)]
        self.film(paths)
        self.follows(paths)

    def test_a_hand_and_a_change_of_light_are_no_animals(self):
        def disturb(frames):
            frames[5:8, 70:, 60:] -= 100
            frames[12:15] *= 0.7

        paths = [[(30, 30 + 4 * frame)] for frame in range(25)]
        self.film(paths, change=disturb)
        self.follows(paths)

    def test_a_still_object_is_no_animal_while_enough_of_them_move(self):
        def add_object(frames):
            frames[:, 70:95, 70:95] -= 110

        paths = [[(30, 30 + 5 * frame)] for frame in range(20)]
        self.film(paths, change=add_object)
        self.follows(paths)

    def test_an_empty_arena_whose_light_flickers_has_no_rows(self):
        self.write(
            "a.tif", noisy(np.multiply.outer([120] * 9 + [60, 200] + [120] * 9, np.ones((90, 120))), 2)
        )
        self.assertEqual(self.analyze("a.tif --preset open-field"), [])


class Input(ProgramTest):
    def spots(self, ground, *peaks):
        picture = np.full((40, 20 * len(peaks) + 20), ground, np.float32)
        for index, peak in enumerate(peaks):
            picture[10:20, 20 * index + 10 : 20 * index + 20] = peak
        return picture

    def test_floats_get_one_range_for_the_run_in_which_they_keep_their_digits(self):
        self.write("a.tif", self.spots(0.1, 0.5, 0.75))
        self.write("b.tif", self.spots(100.5, 2500, 3000))
        self.assertNotIn("chose", self.run_program("analyze a.tif --range 20000:65535").stderr)
        done = self.run_program("analyze a.tif b.tif --range 1000:65535 --csv t.csv")
        self.assertEqual(flags_in(done.stderr).split()[:2], ["--float-range", "0:65535"])
        self.assertEqual(list(column(self.table("t.csv"), "red")), [2500, 3000])
        for ground, peak in ((-900, 1500), (1e-7, 3e-6), (1e9, 1.001e9), (2, 7.5)):
            self.write("c.tif", self.spots(ground, peak, peak))
            self.assertEqual(list(column(self.analyze("c.tif --segment threshold"), "area")), [100, 100])

    def test_a_later_frame_is_not_clipped_in_silence(self):
        self.write("a.tif", np.array([self.spots(0, 0.5), self.spots(0, 40)]))
        self.refuses("analyze a.tif --segment threshold --float-range 0:1", 0, "a later frame")
        self.assertNotIn("clipped", self.run_program("analyze a.tif --segment threshold").stderr)

    def test_each_file_keeps_its_own_pixel_size(self):
        picture = np.uint8(self.spots(0, 200))
        self.write("plate/a.tif", picture)
        for name, per_um in (("b", 2), ("c", 4)):
            self.write(
                f"plate/{name}.tif",
                picture,
                imagej=True,
                resolution=(per_um, per_um),
                metadata={"unit": "um"},
            )
        for source in ("plate", "plate/a.tif plate/b.tif plate/c.tif"):
            for table in ("", " --per-frame -"):
                rows = self.analyze(source + " --range 1:255" + table)
                np.testing.assert_equal(column(rows, "real_area"), [np.nan, 25, 6.25])

    def test_every_time_point_is_measured_in_every_channel_asked_for(self):
        stack = np.zeros((3, 6, 2, 20, 30), np.uint16)
        for time in range(3):
            stack[time, 1:4, 0, 5:9, 5 : 8 + time] = 900
        stack[:, :, 1] = np.arange(30) + 100 * np.arange(3).reshape(3, 1, 1, 1)
        self.write("a.tif", stack, imagej=True, metadata={"axes": "TZCYX", "finterval": 2.5})
        rows = self.analyze("a.tif --3d --measure-channel 2 --labels l%d.nrrd")
        for name, expected in (
            ("time_s", [0, 2.5, 5]),
            ("voxels", [36, 48, 60]),
            ("channel_2_mean", [6, 106.5, 207]),
        ):
            self.assertEqual(list(column(rows, name)), expected)
        self.assertTrue((self.folder / "l2.nrrd").exists())
        self.refuses("analyze a.tif --3d --labels one.nrrd", 2, "%05d")

    def test_objects_of_one_channel_are_measured_in_another(self):
        marker = np.random.default_rng(4).integers(0, 60000, (2, 40, 60), np.uint16)
        found_in = np.uint16([self.spots(0, 900, 900), self.spots(0, 0, 900)])
        self.write("a.tif", np.stack([marker, found_in], 1), imagej=True, metadata={"axes": "TCYX"})
        rows = self.analyze("a.tif --channel 2 --range 1:65535 --mirror --measure-channel 1")
        parts = [marker[0, 10:20, 30:40], marker[0, 10:20, 10:20], marker[1, 10:20, 30:40]]
        for name, measure in (("mean", np.mean), ("min", np.min), ("max", np.max), ("total", np.sum)):
            np.testing.assert_allclose(column(rows, "channel_1_" + name), list(map(measure, parts)))
        self.refuses("analyze a.tif --measure-channel 3", 1, "no channel 3")

    def test_shapes_are_filtered_before_the_largest_is_taken(self):
        mask = balls((90, 160), [(25, 25)], 12) | (
            balls((90, 160), [(45, 110)], 40) & ~balls((90, 160), [(45, 110)], 35)
        )
        mask[60:80, 5:60] = True
        self.write("a.tif", np.uint8(200 * mask))
        for words, expected in (
            ("--aspect 0.8:1.25", [110, 25]),
            ("--fill 0.6:1", [25, 32]),
            ("--aspect 0.8:1.25 --fill 0.6:1 --animals 1", [25]),
        ):
            self.assertEqual(list(column(self.analyze("a.tif --range 1:255 " + words), "x")), expected)

    def test_what_could_only_count_nothing_is_an_error(self):
        self.write("a.tif", np.uint8(self.spots(0, 200)))
        self.refuses("analyze a.tif a.tif --reference median", 1, "its own median")
        for place in ("--zone z=circle:48,48,11", "--zone z=rect:40,0,9,9", "--line l=30,60,60,30"):
            self.refuses("analyze a.tif --range 1:255 " + place, 1, "outside the 40x40 frame")
        for place in ("--zone z=polygon:-99,-9,99,-9,20,300", "--line l=20,-50,20,90"):
            self.assertEqual(len(self.analyze("a.tif --range 1:255 " + place)), 1)
