"""Tracks, places and the tables that sum them up."""

import json

import numpy as np
from numpy.testing import assert_allclose
from program import ProgramTest, column, squares


class Summaries(ProgramTest):
    def test_every_frame_has_a_row_and_tracks_restart_in_each_file(self):
        self.write("a.tif", squares([[(10, 10), (50, 30)], [], [(12, 10)]]))
        self.write("=b,1.tif", squares([[(80, 40)]])[0])
        rows = self.analyze(
            "a.tif =b,1.tif --range 1:255 --roi 0,0,100,50 --per-frame f.csv --per-track t.jsonl"
        )
        self.assertEqual(
            [(row["frame"], row["track"], row["file"]) for row in rows][-2:],
            [("2", "1", "a.tif"), ("0", "1", "'=b,1.tif")],
        )
        frames = self.table("f.csv")
        self.assertEqual(list(column(frames, "count")), [2, 0, 1, 1])
        assert_allclose(column(frames, "coverage"), [0.01, 0, 0.005, 0.005])
        tracks = [json.loads(line) for line in (self.folder / "t.jsonl").read_text().splitlines()]
        self.assertEqual(
            [(t["track"], t["frames"], t["file"]) for t in tracks],
            [(1, 2, "a.tif"), (2, 1, "a.tif"), (1, 1, "=b,1.tif")],
        )

    def test_a_folder_is_one_sequence_with_a_file_column(self):
        for index in range(2):
            self.write(f"in/{index}.tif", squares([[(10 + index, 10)]])[0])
        rows = self.analyze("in --range 1:255 --labels out/%s.tif")
        self.assertEqual(
            [(row["track"], row["file"]) for row in rows], [("1", "in/0.tif"), ("1", "in/1.tif")]
        )
        self.assertTrue((self.folder / "out/1.tif").exists())

    def test_nothing_is_lost_to_a_wrong_name(self):
        for name in ("a.tif", "b.tif", "in/a.tif"):
            self.write(name, squares([[(10, 10)]])[0])
        self.refuses("analyze a.tif absent.tif --csv out.csv", 1, "absent.tif")
        self.assertEqual(len(self.table("out.csv")), len(self.analyze("a.tif")))
        self.refuses("analyze a.tif b.tif --per-frame b.tif", 1, "b.tif")
        self.refuses("analyze a.tif --per-frame x.csv --per-track ./x.csv", 2, "two outputs")
        self.refuses("analyze a.tif b.tif --labels %d.tif", 2, "%s")
        self.refuses("analyze a.tif in/a.tif --labels out/%s.tif", 1, "the same label file")

    def test_zones_are_timed_and_lines_counted_each_way(self):
        there_and_back = [10, 20, 30, 40, 50, 60, 70, 60, 50, 40, 50, 60]
        self.write("a.tif", squares([[(x, 10), (x, 50)] for x in there_and_back]))
        places = "--line door=45,0,45,30 --zone far=circle:70,10,15 --pixel-size 1cm"
        first, second = self.analyze(f"a.tif --range 1:255 --fps 2 --track-gate 30 {places} --per-track -")
        names = "duration_s distance real_speed zone_far_s line_door_forward line_door_back".split()
        self.assertEqual([float(first[name]) for name in names], [5.5, 110, 20, 2, 2, 1])
        self.assertEqual([float(second[name]) for name in names[3:]], [0, 0, 0])
        self.refuses("analyze a.tif --line a=1,1,2,2 --line a=1,1,3,3", 2, "twice")

    def test_time_out_of_sight_is_in_no_zone(self):
        left, right = [[(10, 10)]], [[(80, 10)]]
        self.write("a.tif", squares(left * 4 + [[]] * 19 + right * 3 + [[]] + right * 2 + [[]] * 5))
        zones = "--zone a=rect:0,0,40,60 --zone b=rect:60,0,40,60"
        (track,) = self.analyze(f"a.tif --range 1:255 --fps 2 --animals 1 {zones} --per-track -")
        names = "zone_a_s zone_b_s unseen_s duration_s".split()
        self.assertEqual([float(track[name]) for name in names], [1.5, 1.5, 11, 14])

    def test_trembling_on_a_line_is_no_crossing(self):
        self.write("a.tif", squares([[(x, 10)] for x in (40, 45, 46, 45, 46, 45, 46, 50)]))
        (track,) = self.analyze("a.tif --range 1:255 --line a=45.6,0,45.6,59 --per-track -")
        self.assertEqual((track["line_a_forward"], track["line_a_back"]), ("1", "0"))

    def test_short_tracks_go_and_long_ones_keep_their_first_rows(self):
        self.write("a.tif", squares([[(10, 10)], [(90, 50)], [(10, 10), (90, 50)], [(10, 10)], [(50, 50)]]))
        rows = self.analyze("a.tif --range 1:255 --track-gate 5 --min-track-length 3 --per-frame f.csv")
        self.assertEqual([(row["frame"], row["track"]) for row in rows], [("0", "1"), ("2", "1"), ("3", "1")])
        self.assertEqual(list(column(self.table("f.csv"), "count")), [1, 0, 1, 1, 0])

    def test_known_animals_keep_their_tracks_through_any_gap(self):
        stack = squares([[(10, 10), (90, 10)]] + [[]] * 20 + [[(20, 50), (70, 50)]])
        stack[[0, -1], 30, 50] = 200
        self.write("a.tif", stack)
        rows = self.analyze("a.tif --range 1:255 --track-gate 5 --animals 2")
        self.assertEqual(
            [(row["x"], row["track"]) for row in rows[-2:]], [("20.0000", "1"), ("70.0000", "2")]
        )

    def test_a_wide_gate_gets_a_warning_and_auto_makes_no_jumps(self):
        random = np.random.default_rng(1)
        grid = [(x, y) for x in range(10, 200, 15) for y in range(10, 200, 15)]
        self.write(
            "a.tif", squares([[at for at in grid if random.random() < 0.8] for _ in range(20)], (210, 210))
        )
        self.assertIn(
            "--track-gate auto", self.run_program("analyze a.tif --range 1:255 --track-gate 50").stderr
        )
        tracks = self.analyze("a.tif --range 1:255 --per-track -")
        self.assertEqual(list(column(tracks, "distance")), [0] * len(grid))
