"""The steps before the threshold and the added columns, against SciPy and scikit-image."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from program import ProgramTest, column, squares
from scipy import ndimage
from skimage import filters, measure


def blobs(top=50000):
    noise = ndimage.gaussian_filter(np.random.default_rng(1).random((90, 131)), 2)
    return np.rint((noise - noise.min()) / np.ptp(noise) * top).astype(np.uint16 if top > 255 else np.uint8)


def blurred(image, sigma):
    return ndimage.gaussian_filter(image * 1.0, sigma, mode="nearest", truncate=np.ceil(3 * sigma) / sigma)


class Contrast(ProgramTest):
    def test_each_step_selects_what_scipy_does(self):
        for top in (255, 50000):
            image = blobs(top)
            self.write("a.tif", image)
            for flags, values in {
                "--blur 1.7": blurred(image, 1.7),
                "--flatten 6": ndimage.white_tophat(image, 13, mode="nearest"),
                "--flatten 5 --dark": ndimage.black_tophat(image, 11, mode="nearest"),
                "--band-pass 1:4": blurred(image, 1) - blurred(image, 4),
                "--band-pass 1:4 --dark": blurred(image, 4) - blurred(image, 1),
            }.items():
                low = int(np.quantile(values, 0.7))
                found = self.labels(f"a.tif {flags} --range {low}:65535") > 0
                is_clear = np.abs(values - (low - 0.5)) > (0.2 if top == 255 else 3)
                assert_array_equal(found[is_clear], (values > low - 0.5)[is_clear], flags)

    def test_dark_takes_the_lower_class(self):
        self.write("a.tif", image := blobs(255))
        assert_array_equal(self.labels("a.tif --dark") > 0, image <= filters.threshold_otsu(image))

    def test_half_height_outlines_dim_and_bright_alike(self):
        y, x = np.indices((40, 80))
        spots = sum(
            peak * np.exp(-((x - at) ** 2 + (y - 20) ** 2) / 18) for at, peak in ((20, 6e4), (60, 9e3))
        )
        self.write("a.tif", spots.astype(np.uint16))
        self.assertEqual(
            list(column(self.analyze("a.tif --half-height 6 --range 900:65535"), "area")), [37, 37]
        )

    def test_noise_alone_gets_a_warning(self):
        self.write("a.tif", np.random.default_rng(1).normal(100, 5, (99, 99)).astype(np.uint8))
        for flags, warning in (
            ("--range auto", "only splitting noise"),
            ("--preset nuclei", "nothing stands out"),
        ):
            self.assertIn(warning, self.run_program("analyze a.tif " + flags).stderr)

    def test_the_median_keeps_a_resting_animal_and_has_no_ghost(self):
        path = [(10, 10)] * 8 + [(20 + 5 * step, 30) for step in range(12)]
        self.write("a.tif", squares([[at] for at in path]) + blobs(50)[:60, :100])
        self.write("empty.tif", blobs(50)[:60, :100])
        for reference in ("median", "empty.tif", "median --segment motion"):
            rows = self.analyze("a.tif --reference " + reference)
            self.assertEqual(list(zip(column(rows, "x"), column(rows, "y"), strict=True)), path)
        self.refuses("analyze a.tif --reference absent.png", 1, "absent.png")
        self.refuses("analyze a.tif --reference empty.tif --csv empty.tif", 1, "empty.tif")


class Columns(ProgramTest):
    def test_shape_and_intensity_equal_regionprops(self):
        self.write("a.tif", image := blobs())
        flags = "a.tif --range 27000:65535 --split --min-area 5"
        self.assertNotIn("perimeter", self.analyze(flags)[0])
        rows = self.analyze(flags + " --measure-shape --measure-intensity")
        regions = measure.regionprops(self.labels(flags), image)
        self.assertGreater(len(regions), 20)
        for name, value in {
            "perimeter": lambda region: region.perimeter,
            "circularity": lambda region: 4 * np.pi * region.area / region.perimeter**2,
            "min_intensity": lambda region: region.intensity_min,
            "max_intensity": lambda region: region.intensity_max,
            "total_intensity": lambda region: region.image_intensity.sum(),
            "weighted_x": lambda region: region.centroid_weighted[1],
            "weighted_y": lambda region: region.centroid_weighted[0],
        }.items():
            assert_allclose(
                column(rows, name), [value(region) for region in regions], atol=1e-4, err_msg=name
            )

    def test_real_units_come_from_the_file_or_the_flag(self):
        image = squares([[(20, 10)]])[0]
        self.write("plain.tif", image, resolution=(72, 72))
        self.write("a.tif", image, imagej=True, resolution=(2, 4), metadata={"unit": "micron"})
        self.assertNotIn("unit", self.analyze("plain.tif --range 1:255")[0])
        for flags, unit, (wide, high) in (("", "um", (0.5, 0.25)), ("--pixel-size 2e-6m", "m", (2e-6, 2e-6))):
            (row,) = self.analyze("a.tif --range 1:255 " + flags)
            self.assertEqual((row["unit"], row["area"]), (unit, "25"))
            found = [float(row["real_" + name]) for name in ("x", "y", "area", "diameter")]
            assert_allclose(
                found, [20 * wide, 10 * high, 25 * wide * high, np.sqrt(100 * wide * high / np.pi)]
            )
        self.refuses("analyze a.tif --pixel-size 0.65", 2, "its unit")

    def test_speed_spans_a_gap(self):
        self.write("a.tif", squares([[(10, 10)], [(13, 14)], [], [(19, 22)]]))
        rows = self.analyze("a.tif --range 1:255 --fps 10 --measure-speed --pixel-size 2mm")
        assert_allclose(column(rows, "speed"), [np.nan, 50, 50], rtol=1e-5)
        assert_allclose(column(rows, "real_speed"), [np.nan, 100, 100], rtol=1e-5)

    def test_a_rectangular_arena_is_the_region_of_interest(self):
        self.write("a.tif", blobs())
        expected = self.labels("a.tif --segment threshold --drop-border --roi 10,20,70,50")
        for shape in ("rect:10,20,70,50", "polygon:9.5,19.5,79.5,19.5,79.5,69.5,9.5,69.5"):
            assert_array_equal(
                self.labels("a.tif --segment threshold --drop-border --arena " + shape), expected
            )
        for wrong, message in (
            ("circle:1,2", "X,Y,R"),
            ("circle:1,2,0", "above 0"),
            ("polygon:1,2,3,4", "X,Y"),
        ):
            self.refuses("analyze a.tif --arena " + wrong, 2, message)
