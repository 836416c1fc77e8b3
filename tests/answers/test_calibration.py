"""Calibrations as their tools save them, on pictures of points and walls whose places are known."""

import json

import cv2
import numpy as np
from numpy.testing import assert_allclose
from program import ProgramTest, column

K = np.array([[115, 0, 81], [0, 116, 59], [0, 0, 1.0]])
WIDE = np.array([[70, 0, 81], [0, 70, 59], [0, 0, 1.0]])
BARREL = np.array([-0.3, 0.09, 0.001, -0.0006, 0])
FISH = np.array([0.06, -0.02, 0.003, -0.0005])
NONE = np.zeros(5)
SHAPE = (120, 160)
SPOT = "analyze c.tif --depth d.tif --range 128:255"
PAIR = "export l.tif --right r.tif --view depth -o o.pfm"


def brown(matrix, coefficients):
    return lambda points: cv2.projectPoints(points, np.zeros(3), np.zeros(3), matrix, coefficients)[0][:, 0]


def fisheye(points):
    return cv2.fisheye.distortPoints((points[:, :2] / points[:, 2:])[None], WIDE, FISH)[0]


def rays(matrix, coefficients, shape=SHAPE):
    """At depth 1, for each pixel."""
    pixels = np.dstack(np.meshgrid(np.arange(shape[1]), np.arange(shape[0]))).reshape(1, -1, 2).astype(float)
    if len(coefficients) == 4:
        flat = cv2.fisheye.undistortPoints(pixels, matrix, coefficients)
    else:
        until = (cv2.TERM_CRITERIA_COUNT, 200, 0)
        flat = cv2.undistortPointsIter(pixels, matrix, coefficients, None, None, until)
    return np.dstack([flat.reshape(*shape, 2), np.ones(shape)])


def turn(*degrees):
    return cv2.Rodrigues(np.radians(degrees))[0]


def transform(rotation, translation):
    return np.block([[rotation, np.c_[translation]], [0, 0, 0, 1]])


def flat(matrix):
    return np.ravel(matrix).tolist()


def opencv(ending, **values):
    storage = cv2.FileStorage(ending, cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    for key, value in values.items():
        storage.write(key, value)
    return storage.releaseAndGetString()


def lines(**values):
    return "".join(
        f"{key}: {json.dumps(value, default=np.ndarray.tolist)}\n" for key, value in values.items()
    )


def as_json(**values):
    return json.dumps(values, default=np.ndarray.tolist, indent="\t")


def ros(matrix, coefficients, rectification=None, projection=None, model="distortion_model: plumb_bob"):
    parts = {
        "camera_matrix": matrix,
        "distortion_coefficients": coefficients,
        "rectification_matrix": np.eye(3) if rectification is None else rectification,
        "projection_matrix": np.c_[matrix, np.zeros(3)] if projection is None else projection,
    }
    head = f"image_width: 160\nimage_height: 120\ncamera_name: left\n{model}\n"
    return head + "".join(f"{key}:\n  rows: 1\n  data: {flat(value)}\n" for key, value in parts.items())


def kalibr(matrix, coefficients, model="radtan", sphere=(), **more):
    four = [*sphere, matrix[0, 0], matrix[1, 1], matrix[0, 2], matrix[1, 2]]
    parts = {"camera_model": "pinhole", "distortion_model": model, "resolution": [160, 120]}
    return parts | {"intrinsics": four, "distortion_coeffs": coefficients[:4]} | more


def matlab(matrix, coefficients):
    return {
        "IntrinsicMatrix": (matrix + [[0, 0, 1], [0, 0, 1], [0, 0, 0]]).T,
        "RadialDistortion": coefficients[:2],
        "TangentialDistortion": coefficients[2:4],
        "ImageSize": SHAPE,
        "RotationVectors": [[0.1, 0.2, 0.3]] * 4,
        "NumRadialDistortionCoefficients": 2,
    }


def realsense(matrix, coefficients, shape=SHAPE):
    parts = {"fx": matrix[0, 0], "fy": matrix[1, 1], "ppx": matrix[0, 2], "ppy": matrix[1, 2]}
    model = "distortion.inverse_brown_conrady"
    return parts | {"width": shape[1], "height": shape[0], "model": model, "coeffs": coefficients}


class CalibrationTest(ProgramTest):
    def save(self, text, name="cal.yml"):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return " --calibration " + name

    def show_spot(self, project, place, depth=2000):
        side = np.linspace(-0.08, 0.08, 120)
        points = np.dstack(np.meshgrid(side, side, 0)).reshape(-1, 3) + place
        pixels = np.round(project(points)).astype(int)
        picture = np.zeros(SHAPE, np.uint8)
        picture[pixels[:, 1], pixels[:, 0]] = 255
        self.write("c.tif", picture)
        self.write("d.tif", np.full(SHAPE, depth, np.uint16))

    def expect_spot(self, flags, place, within=0.012):
        (row,) = self.analyze(SPOT.removeprefix("analyze ") + flags)
        assert_allclose([float(row[axis + "_m"]) for axis in "xyz"], place, atol=within)


class OneCamera(CalibrationTest):
    def expect_all(self, project, place, files, within=0.012):
        self.show_spot(project, place)
        for name, text in files.items():
            with self.subTest(name):
                self.expect_spot(self.save(text), place, within)

    def test_an_ordinary_lens_in_every_dialect(self):
        named = dict(
            zip(
                ["fx", "fy", "cx", "cy", "k1", "k2", "p1", "p2"], [115, 116, 81, 59, *BARREL[:4]], strict=True
            )
        )
        echo = 'header:\n  seq: 7\nheight: 120\nwidth: 160\ndistortion_model: "plumb_bob"\n'
        echo += lines(D=BARREL, K=flat(K), R=flat(np.eye(3)), roi={"width": 0, "height": 0}) + "---\n"
        ost = "# oST version 5.0 parameters\n\n[image]\n\nwidth\n160\n\nheight\n120\n\n[narrow_stereo]\n\n"
        ost += "camera matrix\n115 0 81\n0 116 59\n0 0 1\n\ndistortion\n" + " ".join(map(str, BARREL))
        sample = {"board_width": 9, "fisheye_model": 0, "per_view_reprojection_errors": np.full(5, 0.2)}
        files = {
            end: opencv(end, **sample, camera_matrix=K, distortion_coefficients=BARREL)
            for end in (".yml", ".xml", ".json")
        }
        files |= {
            "kinect": opencv(".yml", cameraMatrix=K, distortionCoefficients=BARREL, projection=np.eye(4)),
            "rows": lines(camera_matrix=K, dist_coeff=[BARREL]),
            "tutorial": as_json(ret=0.3, mtx=K, dist=[BARREL], new_camera_matrix=2 * K),
            "ros": ros(K, BARREL),
            "windows": "\ufeff" + ros(K, BARREL).replace("\n", "\r\n"),
            "powershell": ros(K, BARREL).encode("utf-16"),
            "echo": echo * 2,
            "ost": ost,
            "kalibr": lines(cam0=kalibr(K, BARREL)),
            "orb": "%YAML:1.0\nViewer.PointSize:2\n"
            + "".join(f"Camera.{k}: {v}\n" for k, v in named.items()),
            "realsense": as_json(**realsense(K, BARREL)),
            "matlab": as_json(**matlab(K, BARREL)),
        }
        self.expect_all(brown(K, BARREL), (1.1, -0.6, 2), files)

    def test_a_pinhole_by_rows_or_by_columns(self):
        files = {
            "open3d": as_json(width=160, height=120, intrinsic_matrix=flat(K.T)),
            "transposed": opencv(".yml", camera_matrix=K.T.copy(), distortion_coefficients=NONE),
            "bare": "115 0 81 0\n0 116 59 0\n0 0 1 0\n0 0 0 1\n",
        }
        self.expect_all(brown(K, NONE), (1.1, -0.6, 2), files)

    def test_a_fisheye_under_every_name(self):
        names = ["camera_model: fisheye", "distortion_model: kannala_brandt", "distortion_model: Equidistant"]
        files = {name: ros(WIDE, FISH, model=name) for name in names}
        vins = dict(
            zip(["mu", "mv", "u0", "v0", "k2", "k3", "k4", "k5"], [70, 70, 81, 59, *FISH], strict=True)
        )
        files |= {
            "any key": lines(K=WIDE, D=[*FISH, 0], lens="fisheye"),
            "five": ros(WIDE, [*FISH, 0], model=names[0]),
            "sample": opencv(".xml", fisheye_model=1, camera_matrix=WIDE, distortion_coefficients=FISH),
            "kalibr": lines(cam0=kalibr(WIDE, FISH, "equidistant")),
            "vins": lines(model_type="KANNALA_BRANDT", projection_parameters=vins),
        }
        self.expect_all(fisheye, (1.8, -0.6, 2), files, 0.025)

    def test_the_other_models_of_kalibr(self):
        def length(points):
            return np.linalg.norm(points, axis=1)

        def double_sphere(points):
            moved = points - 0.2 * length(points)[:, None] * [0, 0, 1]
            return 0.6 * length(moved) + 0.4 * moved[:, 2]

        def fov(points):
            radius = length(points[:, :2])
            return 0.9 * radius / np.arctan2(2 * radius * np.tan(0.45), points[:, 2])

        for name, sphere, coefficients, divisor in (
            ("omni", [0.4], [], lambda p: p[:, 2] + 0.4 * length(p)),
            ("eucm", [0.6, 1.21], [], lambda p: 0.6 * length(p * [1.1, 1.1, 1]) + 0.4 * p[:, 2]),
            ("ds", [-0.2, 0.6], [], double_sphere),
            ("pinhole", [], [0.9], fov),
        ):
            camera = kalibr(WIDE, coefficients, "fov" if coefficients else "none", sphere, camera_model=name)
            self.expect_all(
                lambda points, divisor=divisor: 70 * points[:, :2] / divisor(points)[:, None] + [81, 59],
                (1.5, -0.6, 2),
                {name: lines(cam0=camera)},
                0.035,  # Less than a pixel.
            )

    def test_the_rim_is_kept_and_the_margins_hold_nothing(self):
        for coefficients, place in ((BARREL, (1.5, 1.1, 2)), (np.array([-0.3, 0, 0, 0, 0]), (-1.6, 0, 2))):
            flags = self.save(ros(K, coefficients))
            self.show_spot(brown(K, coefficients), place)
            self.expect_spot(flags, place, 0.025)
            self.write("c.tif", np.full(SHAPE, 200, np.uint8))
            for more in ("--range 0:100", "--range 10:255 --flatten 8", "--range 1:255 --drop-border"):
                self.assertEqual(self.analyze(f"c.tif {more}{flags}"), [], more)
            self.assertEqual(
                column(self.analyze("c.tif --range 1:255 --per-frame -" + flags), "coverage"), [1]
            )

    def test_a_stated_depth_scale_applies(self):
        self.show_spot(brown(K, NONE), (0.5, 0, 2), 8000)
        for scale in (4000, 0.00025):
            self.expect_spot(self.save(lines(K=K, depth_scale=scale)), (0.5, 0, 2))
        self.refuses(SPOT + self.save(lines(K=K, depth_scale=0.25)), 1, "--depth-scale")

    def test_another_resolution_stops_unless_it_is_a_crop(self):
        moved = K - [[0, 0, 40], [0, 0, 30], [0, 0, 0]]
        self.show_spot(brown(moved, NONE), (1, 0.5, 2))
        for flags in (
            " --intrinsics 115,116,41,29",
            self.save(lines(K=moved)),
            self.save(ros(moved, NONE), "b.yml"),
        ):
            self.refuses(SPOT + flags, 1, "--cropped")
            self.expect_spot(flags + " --cropped", (1, 0.5, 2))

    def test_what_is_not_understood_stops(self):
        self.show_spot(brown(K, NONE), (0, 0, 2))
        for text, message in (
            (lines(K=WIDE, D=FISH), "distortion_model"),
            (lines(K=K, lens_warp=BARREL), "lens_warp"),
            (lines(K=K, distortion={"a": -0.3, "b": 0.1}), "distortion.a"),
            (lines(K=K, D=BARREL[:3]), "3 distortion coefficients"),
            (lines(K=K, D=BARREL, dist=NONE), "differ"),
            (lines(K=K, D_left=BARREL), "no camera matrix"),
            (ros(K, BARREL, model="distortion_model: scaramuzza"), "scaramuzza"),
            (ros(K, FISH, model="distortion_model: plumb_bob\ncamera_model: fisheye"), "another lens model"),
            (ros(WIDE, [*FISH, 0.1], model="camera_model: fisheye"), "takes 4"),
            (lines(K=K + 1), "no camera matrix"),
            (lines(fx=3.6, fy=3.6, cx=80, cy=60), "in pixels"),
            (lines(cam0=kalibr(K, NONE), cam1=kalibr(K, NONE), cam2=kalibr(K, NONE)), "3 cameras"),
            (lines(K=K, width=320, height=240), "320x240"),
            ("K: [1, 2", "not valid YAML"),
            ("<a><K>", "not valid XML"),
            ("a: &a [*a]", "too deep"),
        ):
            with self.subTest(message):
                self.refuses(SPOT + self.save(text), 1, message)
        self.refuses(SPOT + self.save(ros(K, BARREL)) + " --intrinsics 115,116,81,59", 1, "give one")


class TwoEyes(CalibrationTest):
    def show_wall(self, matrix, coefficients, rotation, baseline, distance):
        """The right eye is along the left one's x. Returns T."""
        paint = cv2.GaussianBlur(np.random.default_rng(1).random((600, 600), np.float32), (0, 0), 1.2)
        paint = cv2.normalize(paint, None, 0, 255, cv2.NORM_MINMAX)
        for name, turned, x in (("l.tif", np.eye(3), 0), ("r.tif", rotation, baseline)):
            seen = rays(matrix, coefficients) @ turned
            at = ((seen / seen[..., 2:] + [x / distance, 0, 0])[..., :2] * 80 + 300).astype(np.float32)
            self.write(
                name,
                cv2.remap(paint, at, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP).astype(np.uint8),
            )
        return rotation @ [-baseline, 0, 0]

    def expect_wall(self, flags, distance, command=PAIR):
        self.run_program(command + flags)
        metres = cv2.imread(str(self.folder / "o.pfm"), cv2.IMREAD_UNCHANGED)
        self.assertGreater(np.mean(metres > 0), 0.65)
        metres = metres[:, 12:]  # The right eye does not see the left edge.
        self.assertGreater(np.mean(abs(metres[metres > 0] / distance - 1) < 0.08), 0.9)
        self.assertAlmostEqual(np.median(metres[metres > 0]) / distance, 1, delta=0.02)

    def test_a_pair_in_every_dialect(self):
        r = turn(1, -1.5, 0.5)
        t = self.show_wall(K, BARREL, r, 0.12, 1)
        lenses = {"M1": K, "D1": BARREL, "M2": K, "D2": BARREL}
        r1, r2, p1, p2, *_ = cv2.stereoRectify(K, BARREL, K, BARREL, SHAPE[::-1], r, t)
        body = transform(turn(10, 80, 30), [0.1, 0.2, 0.3])
        self.save(opencv(".yml", **lenses), "intrinsics.yml")
        self.save(ros(K, BARREL, r1, p1), "left.yaml")
        self.save(lines(**kalibr(K, BARREL), T_BS={"data": flat(body)}), "cam0/sensor.yaml")
        euroc = lines(**kalibr(K, BARREL), T_BS={"data": flat(body @ np.linalg.inv(transform(r, t)))})
        orb = {
            f"{eye}.{key}": value
            for eye, turned, seen in (("LEFT", r1, p1), ("RIGHT", r2, p2))
            for key, value in zip("KDRP", (K, BARREL, turned, seen), strict=True)
        }
        cameras = {f"CameraParameters{eye}": matlab(K, BARREL) for eye in (1, 2)}
        for name, text in {
            "a.xml": opencv(".xml", **lenses, R=r, T=t),
            "extrinsics.yml": opencv(".yml", R=r, T=t, R1=r1, R2=r2, P1=p1, P2=p2),
            "right.yaml": ros(K, BARREL, r2, p2),
            "cam1/sensor.yaml": euroc,
            "named.yml": lines(
                cameraMatrixL=K, distL=BARREL, cameraMatrixR=K, distR=BARREL, R=r, T_mm=1000 * t
            ),
            "camchain.yaml": lines(cam0=kalibr(K, BARREL), cam1=kalibr(K, BARREL, T_cn_cnm1=transform(r, t))),
            "orb.yaml": lines(**orb, **{"Camera.fx": 100, "Camera.k1": 0, "Camera.bf": 12}),
            "matlab.json": as_json(
                **cameras, RotationOfCamera2=r.T, TranslationOfCamera2=1000 * t, WorldUnits="millimeters"
            ),
        }.items():
            with self.subTest(name):
                self.expect_wall(self.save(text, name), 1)
        for name in ("left.yaml", "intrinsics.yml"):
            self.expect_wall(" --calibration " + name, 1)
        (self.folder / "right.yaml").unlink()
        self.refuses(PAIR + " --calibration left.yaml --baseline 0.12", 1, "beside it")

    def test_converging_eyes(self):
        r = turn(0, 12, 0)
        t = self.show_wall(K, NONE, r, 0.12, 1)
        self.expect_wall(self.save(lines(K1=K, K2=K, R=r, T=t)), 1)

    def test_a_wide_fisheye_pair(self):
        matrix, r = np.array([[54, 0, 80], [0, 54, 60], [0, 0, 1.0]]), turn(0.2, 0.4, -0.2)
        t = self.show_wall(matrix, FISH, r, 0.2, 0.9)
        self.expect_wall(
            self.save(lines(K1=matrix, D1=FISH, K2=matrix, D2=FISH, R=r, T=t, model="fisheye")), 0.9
        )

    def test_a_doubtful_unit_stops_until_the_baseline_is_given(self):
        t = self.show_wall(K, NONE, np.eye(3), 0.12, 1)
        for unit in (0.001, 0.025):
            flags = self.save(lines(K1=K, K2=K, R=np.eye(3), T=t / unit))
            self.refuses(PAIR + flags, 1, "--baseline")
            self.expect_wall(flags + " --baseline 0.12", 1)
        self.refuses(PAIR + self.save(lines(K=K)), 1, "--baseline")
        self.refuses(PAIR + self.save(lines(K1=K, K2=K, T=t, angles=[0, 1, 0])), 1, "R and T")

    def test_what_calibrate_wrote_is_in_metres(self):
        t = self.show_wall(K, NONE, np.eye(3), 1.5, 12)
        lenses = {"M1": K, "D1": NONE, "M2": K, "D2": NONE}
        text = opencv(
            ".yml", image_width=160, image_height=120, **lenses, R=np.eye(3), T=t, avg_reprojection_error=0.2
        )
        self.expect_wall(self.save(text), 12)

    def test_a_scene_too_near_stops_until_more_disparities_are_searched(self):
        wide = np.random.default_rng(2).integers(0, 255, (40, 790), np.uint8)
        self.write("l.tif", wide[:, :640])
        self.write("r.tif", wide[:, 150:])
        flags = " --intrinsics 600,600,320,20 --baseline 0.1"
        self.refuses(PAIR + flags, 1, "--disparities 384")
        self.expect_wall(flags + " --disparities 384", 0.4)

    def test_swapped_eyes_stop_until_they_are_exchanged(self):
        r = turn(0, 1, 0)
        t = self.show_wall(K, NONE, r, 0.12, 1)
        swapped = PAIR.replace("l.tif --right r.tif", "r.tif --right l.tif")
        for text in (lines(K1=K, K2=K, R=r, T=t), lines(K1=K, K2=K, R=r.T, T=-r.T @ t)):
            self.refuses(swapped + self.save(text), 1, "--swap-eyes")
            self.expect_wall(self.save(text) + " --swap-eyes", 1, swapped)


class TwoSensors(CalibrationTest):
    def test_depth_is_registered_to_colour(self):
        place, shape = np.array([0.3, -0.2, 1]), (90, 150)
        sensor, r, t = (
            np.array([[95, 0, 76], [0, 95, 44], [0, 0, 1.0]]),
            turn(1, 3, -1),
            np.array([0.15, 0, 0.02]),
        )
        self.show_spot(brown(K, BARREL), place)
        # A plate a little larger than the spot, before a wall at 3 m.
        seen = rays(sensor, -BARREL / 3, shape) @ r.T
        near, far = ((distance - t[2]) / seen[..., 2] for distance in (1, 3))
        on_plate = abs(seen * near[..., None] + t - place).max(2) < 0.11
        self.write("d.tif", np.round(1000 * np.where(on_plate, near, far)).astype(np.uint16))
        both = {"color": realsense(K, BARREL), "depth": realsense(sensor, -BARREL / 3, shape)}
        infrared = kalibr(
            sensor, -BARREL / 3, resolution=shape[::-1], T_cn_cnm1=np.linalg.inv(transform(r, t))
        )
        for name, text in {
            "realsense": as_json(**both, extrinsics={"rotation": flat(r.T), "translation": t}),
            "reversed": as_json(**both, color_to_depth=np.linalg.inv(transform(r, t))),
            "kinect": opencv(
                ".yml",
                rgb_intrinsics=K,
                rgb_distortion=BARREL,
                depth_intrinsics=sensor,
                depth_distortion=-BARREL / 3,
                R=r,
                T=t,
            ),
            "kalibr": lines(cam0=kalibr(K, BARREL), cam1=infrared),
        }.items():
            with self.subTest(name):
                self.expect_spot(self.save(text), place)
        self.expect_spot(self.save(text) + " --mirror", place * [-1, 1, 1])
        self.refuses(SPOT + self.save(as_json(**both)), 1, "depth_to_color")
        self.refuses(SPOT, 1, "both sensors")

        (row,) = self.analyze("d.tif --depth-range 0:2" + self.save(as_json(**both)))
        assert_allclose([float(row[axis + "_m"]) for axis in "xyz"], r.T @ (place - t), atol=0.012)

    def test_depth_that_is_aligned_stays_where_it_is(self):
        self.show_spot(brown(K, NONE), (0.5, 0, 2))
        parts = {"color": realsense(K, NONE), "R": np.eye(3), "T": [0, 0, 0.5]}
        self.expect_spot(self.save(as_json(**parts, depth=realsense(K / 2, NONE, (60, 80)))), (0.5, 0, 2))
        self.expect_spot(self.save(as_json(**parts, depth=realsense(WIDE, NONE), aligned=True)), (0.5, 0, 2))
        self.refuses(SPOT + self.save(lines(K1=K, K2=WIDE, R=np.eye(3), T=[0.1, 0, 0])), 1, "depth sensor")
