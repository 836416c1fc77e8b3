"""tidy.py NVCC SOURCE...: runs clang-tidy in the checkout, with the flags of build/compile_commands.json.

Most of its time goes to headers, so sources with the same flags are analysed as one file. They are joined
as text and not by #include, since some checks look only at the main file.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from bisect import bisect_right
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path.cwd()
EXTRA_FLAGS = (f"-I{ROOT}", f"-I{ROOT}/app/library/include", "-DVOXSCOPE_HAS_CUDA=1")
# Xlib's macros take common words.
STANDS_ALONE = re.compile(r"^#include <X11/|^int main\(", re.MULTILINE)
USING = re.compile(r"^(?:using [\w:]*::|namespace )(\w+)(?:;| =)", re.MULTILINE)

Flags = tuple[str, ...]


def built_flags() -> dict[Path, Flags]:
    """Those that change what a C++ source means, by its absolute path."""
    found = {}
    for entry in json.loads(Path("build/compile_commands.json").read_text()):
        if entry["file"].endswith(".cpp"):
            words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
            kept = (word for word in words if word.startswith(("-I", "-D", "-isystem", "-march", "-std")))
            found[Path(entry["file"])] = tuple(kept)
    return found


def cuda_flags(nvcc: str) -> Flags:
    """clang cannot read nvcc's command lines."""
    toolkit = f"--cuda-path={Path(nvcc).resolve().parents[1]}"
    return "-xcuda", "-std=c++20", "--cuda-host-only", toolkit, "-DVOXSCOPE_HAS_NANOVDB=1"


def clang_tidy(*arguments: str) -> str:
    """Its complaints, if it has any."""
    command = ["clang-tidy-22", "--quiet", "--config-file=.clang-tidy", "--extra-arg=-w"]
    command += [*(f"--extra-arg={flag}" for flag in EXTRA_FLAGS), *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return f"{done.stdout}clang-tidy ended with {done.returncode}\n" if done.returncode else ""


def unused_names(source: Path) -> str:
    """In a joined file, another source's use of a name would hide these from clang-tidy."""
    text = source.read_text()
    unused = (name for name in USING.findall(text) if len(re.findall(rf"\b{name}\b", text)) == 1)
    return "".join(f"{source}: error: {name} is brought in and never used\n" for name in unused)


def analyse(sources: list[Path], flags: Flags) -> str:
    if not flags:
        return clang_tidy("-p", "build", str(sources[0]))
    joined, starts = "", []
    for index, source in enumerate(sources):
        text = source.read_text()
        if source.name.endswith("_test.cpp") and source.parts[0] == "tests":  # Their private names may clash.
            text = re.sub(r"^(namespace voxscope\S*) \{", rf"\1::file{index} {{", text, flags=re.MULTILINE)
        starts.append(joined.count("\n"))
        joined += text + "#undef VOXSCOPE_NEXT_FILE\n"  # Which makes readability-duplicate-include forget.

    def own_place(place: re.Match[str]) -> str:
        index = bisect_right(starts, int(place[1]) - 1) - 1
        return f"{sources[index]}:{int(place[1]) - starts[index]}"

    with tempfile.NamedTemporaryFile("w", suffix=sources[0].suffix) as file:
        print(joined, file=file, flush=True)
        complaints = re.sub(rf"{re.escape(file.name)}:(\d+)", own_place, clang_tidy(file.name, "--", *flags))
    return complaints + "".join(map(unused_names, sources))


def main(nvcc: str, *names: str) -> int:
    built = built_flags()
    units: dict[tuple[str, Flags], list[Path]] = defaultdict(list)
    for source in map(Path, names):
        flags = cuda_flags(nvcc) if source.suffix == ".cu" else built.get(ROOT / source, ())
        if not flags and source.name == "npp.cpp":
            print(f"{source} is not analysed, since the build found no NPP", file=sys.stderr)
            continue
        is_alone = not flags or STANDS_ALONE.search(source.read_text())
        units[str(source) if is_alone else source.parts[0], flags].append(source)
    largest_first = sorted(units, key=lambda unit: -len(units[unit]))
    failed = False
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for complaints in pool.map(lambda unit: analyse(units[unit], unit[1]), largest_first):
            print(complaints, end="", flush=True)
            failed |= bool(complaints)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
