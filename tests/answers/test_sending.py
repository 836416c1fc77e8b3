"""Live output, on loopback and a pseudo-terminal."""

import json
import os
import select
import shutil
import socket
import struct
import subprocess
import time
import unittest
from pathlib import Path

import skimage.data
import skimage.io
from numpy.testing import assert_allclose
from program import ProgramTest, squares


class Sending(ProgramTest):
    def setUp(self):
        super().setUp()
        stack = squares([[(20, 10), (70, 30)], []])
        stack[0, 27:34, 67:74] = 200
        self.write("a.tif", stack)
        self.receiver = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        self.receiver.bind(("127.0.0.1", 0))
        self.receiver.settimeout(60)
        self.address = f"127.0.0.1:{self.receiver.getsockname()[1]}"

    def terminal(self):
        master, slave = os.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, slave)
        return master, os.ttyname(slave)

    def test_udp_has_every_frame_with_the_largest_first(self):
        start = time.time()
        self.analyze(f"a.tif --range 1:255 --intrinsics 50,50,20,30 --cropped --send udp://{self.address}")
        full, empty = (json.loads(self.receiver.recv(65536)) for _ in range(2))
        self.assertEqual((empty["frame"], empty["count"], empty["targets"]), (1, 0, []))
        self.assertEqual(
            [(t["area"], t["yaw"], t["pitch"]) for t in full["targets"]], [(49, 45, 0), (25, 0, 21.801)]
        )
        self.assertTrue(start <= full["capture_time"] <= time.time())

    @unittest.skipUnless(shutil.which("oscdump"), "this needs liblo-tools")
    def test_liblo_reads_the_osc(self):
        self.analyze(f"a.tif --range 1:255 --send osc://{self.address}")
        message, peer = self.receiver.recv(65536), self.receiver.getsockname()
        self.receiver.close()
        with subprocess.Popen(["oscdump", "-L", str(peer[1])], stdout=subprocess.PIPE, text=True) as dump:
            with socket.socket(type=socket.SOCK_DGRAM) as relay:
                while not select.select([dump.stdout], [], [], 0.05)[0]:
                    relay.sendto(message, peer)
            words = dump.stdout.readline().split()
            dump.kill()
        self.assertEqual(words[1:4], ["/voxscope/frame", "ifi" + "isfffff" * 2, "0"])
        self.assertEqual(words[5:12], ["2", "2", '""', "70.000000", "30.000000", "49.000000", "nan"])

    @unittest.skipUnless(shutil.which("pd"), "this needs puredata-core")
    def test_pure_data_reads_the_osc(self):
        self.analyze(f"a.tif --class red=hsv:0-179,0-255,99-255 --send osc://{self.address}")
        full, empty = (self.receiver.recv(65536) for _ in range(2))
        self.assertEqual((len(empty), len(full)), (36, 104))
        peer = self.receiver.getsockname()
        self.receiver.close()
        boxes = ["obj 0 0 loadbang", f"msg 0 0 listen {peer[1]} {peer[0]}", "obj 0 0 netreceive -u -b"]
        boxes += ["obj 0 0 oscparse", "obj 0 0 print got"]
        lines = [f"#X {box};" for box in boxes] + [f"#X connect {at} 0 {at + 1} 0;" for at in range(4)]
        (self.folder / "read.pd").write_text("\n".join(["#N canvas 0 0 9 9 10;", *lines, ""]))
        command = [
            "pd",
            "-nogui",
            "-noaudio",
            "-nomidi",
            "-noprefs",
            "-nrt",
            "-stderr",
            self.folder / "read.pd",
        ]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as pd:
            with socket.socket(type=socket.SOCK_DGRAM) as relay:
                while not select.select([pd.stderr], [], [], 0.05)[0]:
                    relay.sendto(full, peer)
            words = pd.stderr.readline().split()
            pd.kill()
        words = words[words.index("voxscope") :]
        self.assertEqual(words[:5], ["voxscope", "frame", "0", "0", "2"])
        self.assertEqual(words[5:10] + words[13:17], ["2", "red", "70", "30", "49", "red", "20", "10", "25"])

    @unittest.skipUnless(Path(os.environ["VOXSCOPE"]).with_name("models").exists(), "this needs the models")
    def test_a_pose_is_sent_as_it_is_written(self):
        skimage.io.imsave(self.folder / "me.png", skimage.data.astronaut())
        self.analyze(f"me.png --landmarks points.csv --send udp://{self.address}")
        rows = [row for row in self.table("points.csv") if row["part"] == "pose"]
        written = [
            [float(row[name]) for name in ("x", "y", "x_m", "y_m", "z_m", "visibility")] for row in rows
        ]
        (target,) = json.loads(self.receiver.recv(65536))["targets"]
        assert_allclose(target["pose"], written, atol=0.06)
        self.assertNotIn("face", target)

        self.analyze(f"me.png --segment people --send osc://{self.address}")
        _frame, pose = (self.receiver.recv(65536) for _ in range(2))
        self.assertTrue(pose.startswith(b"/voxscope/pose\0\0,ii" + b"f" * 198 + b"\0\0\0"))
        frame, track, *values = struct.unpack(">ii198f", pose[220:])
        self.assertEqual((frame, track), (0, target["track"]))
        assert_allclose(values, [value for point in written for value in point], atol=0.006)

    def test_a_serial_port_gets_whole_lines(self):
        master, port = self.terminal()
        self.analyze(f"a.tif --range 1:255 --send serial:{port}@9600")
        text = b""
        while text.count(b"\n") < 2:
            text += os.read(master, 4096)
        self.assertEqual([json.loads(line)["count"] for line in text.split(b"\n")[:2]], [2, 0])

    def test_a_stalled_or_absent_receiver_holds_nothing_up(self):
        frames = "analyze demo:160x90 --frames 300 --per-frame - --send "
        done = self.run_program(frames + "serial:" + self.terminal()[1])
        self.assertEqual(done.stdout.count("\n"), 301)
        self.assertIn("were dropped", done.stderr)
        self.receiver.close()
        self.assertEqual(self.run_program(frames + "udp://" + self.address).stdout.count("\n"), 301)

    def test_only_the_flag_sends(self):
        self.analyze(f"a.tif --send udp://{self.address} --save-preset p.json")
        self.assertNotIn("udp", (self.folder / "p.json").read_text())
        self.refuses("analyze a.tif --send tcp://127.0.0.1:1", 2, "udp://HOST:PORT")
        self.refuses("analyze a.tif --send udp://127.0.0.1", 2, "port")
        self.refuses("analyze a.tif --send serial:a.tif", 1, "no serial port")
