"""Runs the commands that the manual and --help show, on generated files of the names that they use."""

import os
import re
import subprocess
from pathlib import Path

import cv2
import numpy as np
from program import ProgramTest

ROOT = Path(__file__).parents[2]
# Without their hardware these may fail, but not for a wrong flag.
NEEDS_HARDWARE = re.compile(
    r"gst:(libcamera|aravis)|/dev/(tty|video)|voxscope (tune|calibrate)|--calibration|--depth camera"
    r"|--virtual-camera"
)
# The demo stands in for a camera, and every run ends soon.
PRELUDE = r"""
set -o pipefail
camera-sdk() { head -c $((1024 * 1000 * 2)) /dev/urandom; }
your-program() { cat; }
voxscope() {
  local words=("${@/#camera:[0-9]/demo:160x120}")
  [[ $* != *--frames* ]] || words=($(sed -E 's/--frames [0-9]+/--frames 2/' <<<"${words[*]}"))
  case $1 in
    sources | doctor | info | analyze | render | export | calibrate | tune)
      [[ $* == *--frames* || $* != *@(camera:|demo)* ]] || words+=(--frames 2) ;;
    *) [[ $* == *--frames* ]] || words+=(--frames 1) ;;
  esac
  "$VOXSCOPE" "${words[@]}"
}
"""


def commands_in(text):
    lines = text.replace("\\\n", " ").splitlines()
    return [line.strip() for line in lines if re.match(r"(.*\| )?\s*voxscope( |$)", line)]


class Manual(ProgramTest):
    def make_files(self):
        self.run_program("render demo:160x120 --view frame --frames 3 -o clip.mp4")
        self.run_program("render demo:160x120 --view frame --frames 1 -o coins.png --save-preset mine.json")
        self.run_program("export coins.png -o castle.vox")
        picture = cv2.imread(str(self.folder / "coins.png"))
        for name in ("me.jpg", "smarties.png"):
            cv2.imwrite(str(self.folder / name), picture)
        for name in ("mouse.mp4", "street.avi", "clip.mov", "clip.h264"):
            size = "768x576" if name.startswith(("mouse", "street")) else "160x120"  # Their zones must fit.
            subprocess.run(
                ["ffmpeg", "-v", "error", "-i", "clip.mp4", "-s", size, name], cwd=self.folder, check=True
            )
        grey = picture[..., 1].astype(np.uint16) * 8
        for name in (
            "plate/a.tif",
            "plate/b.tif",
            "frames/1.tif",
            "frames/2.tif",
            "masks/1.tif",
            "masks/2.tif",
            "slices/1.tif",
            "slices/2.tif",
        ):
            self.write(name, grey)
        self.write("cells.tif", np.tile(grey, (3, 2, 1, 1)), imagej=True, metadata={"axes": "ZCYX"})
        for name in ("head.nrrd", "scan.nrrd"):
            self.run_program("export cells.tif -o " + name)
        spectra = np.random.default_rng(1).random((1000, 1024))
        spectra[:100].astype(np.float32).tofile(self.folder / "scan.raw")
        (spectra * 4000).astype(np.uint16).tofile(self.folder / "spectra.raw")
        for name in ("k.csv", "phase.csv"):
            np.savetxt(self.folder / name, np.arange(1024))

    def start_display(self):
        command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]
        server = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        self.addCleanup(server.terminate)
        return ":" + server.stdout.readline().strip()

    def test_every_command_runs(self):
        self.make_files()
        commands = []
        for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
            commands += commands_in("".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)))
        for command in "", "analyze", "render", "export", "calibrate", "info", "sources", "doctor", "tune":
            examples = self.run_program(command + " --help").stdout.partition("Example")[2]
            commands += [line.split("   ")[0] for line in commands_in(examples)]
        self.assertGreater(len(commands), 50)

        environment = os.environ | {name: str(self.folder) for name in ("XDG_STATE_HOME", "XDG_CONFIG_HOME")}
        environment["DISPLAY"] = self.start_display()
        for command in dict.fromkeys(commands):
            with self.subTest(command):
                if "gst:" in command and not re.search(r"GStreamer: +YES", cv2.getBuildInformation()):
                    self.skipTest("this OpenCV has no GStreamer")
                (self.folder / "voxscope/last-settings.json").unlink(missing_ok=True)
                shell = ["bash", "-O", "extglob", "-c", PRELUDE + command]
                done = subprocess.run(
                    shell, cwd=self.folder, env=environment, capture_output=True, timeout=120
                )
                self.assertIn(
                    done.returncode, (0, 1) if NEEDS_HARDWARE.search(command) else (0,), done.stderr
                )
                self.assertNotIn(b"has no effect with", done.stderr)
