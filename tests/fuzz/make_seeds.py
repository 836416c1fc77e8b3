"""Write a few small, valid files of each format under a folder, for the fuzzers to start from."""

import bz2
import gzip
import struct
import sys
import zlib
from pathlib import Path

from model_seed import model_file


def ints(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}i", *values)


def vox_files() -> list[bytes]:
    def chunk(kind: bytes, content: bytes) -> bytes:
        return kind + ints(len(content), 0) + content

    def entries(**pairs: str) -> bytes:
        texts = [text.encode() for pair in pairs.items() for text in pair]
        return ints(len(pairs)) + b"".join(ints(len(text)) + text for text in texts)

    model = chunk(b"SIZE", ints(2, 3, 4)) + chunk(b"XYZI", ints(2) + bytes([0, 0, 0, 1, 1, 2, 3, 9]))
    graph = (
        chunk(b"nGRP", ints(0, 0, 2, 1, 2))
        + chunk(b"nTRN", ints(1) + entries(_hidden="0") + ints(2, -1, 0, 1) + entries(_r="17", _t="5 -6 7"))
        + chunk(b"nSHP", ints(2, 0, 1, 0) + entries(_f="3"))
        + chunk(b"LAYR", ints(0) + entries(_hidden="0") + ints(-1))
    )
    bodies = [model + graph, model + chunk(b"RGBA", bytes(1024))]
    return [b"VOX " + ints(150) + b"MAIN" + ints(0, len(body)) + body for body in bodies]


def nrrd_files() -> list[bytes]:
    start = b"NRRD0004\ntype: short\ndimension: 3\nsizes: 3 1 2\nendian: big\nencoding: "
    data = bytes(range(12))
    ends = [
        b"raw\nline skip: 1\nbyte skip: 2\nspacings: 1 nan 2\n\nline\nxy" + data,
        b"gzip\nbyte skip: -1\nspace directions: (1,0) none (0,2)\n\n" + gzip.compress(data),
        b"bzip2\nkinds: domain domain list\nkey:=value\n\n" + bz2.compress(data),
        b"text\nspace: LPS\nspace directions: (0,1,0) (2,0,0) (0,0,-3)\nspace origin: (1,2,3)\n"
        b'space units: "mm" "um" "m"\n\n1 2 3 4 5 6',
        b"text\n\n1 2, 3 4 5 -6\n",
        b"raw\ndata file: s%03d.raw 1 2 1\n",
        b"raw\ndata file: LIST\na\nb\n",
    ]
    return [start + end for end in ends]


def tiff_files() -> list[bytes]:
    def page(data: bytes, tags: dict[int, int]) -> bytes:
        tags = {256: 4, 257: 4, 258: 8, 259: 1, 262: 1, 274: 6, 277: 1, 284: 1, 339: 1} | tags
        tags |= {324: 8, 325: len(data)} if 322 in tags else {273: 8, 279: len(data)}
        fields = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in sorted(tags.items()))
        return b"II*\0" + ints(8 + len(data)) + data + struct.pack("<H", len(tags)) + fields + ints(0)

    return [
        page(bytes(4), {258: 1}),
        page(bytes(96), {258: 16, 262: 2, 277: 3}),
        page(zlib.compress(bytes(1024)), {258: 32, 259: 8, 322: 16, 323: 16, 339: 3}),
        page(bytes(48), {258: 12, 262: 0, 277: 2, 339: 2}),
        page(bytes(512), {258: 16, 322: 16, 323: 16, 339: 3}),
        page(bytes(64), {262: 5, 277: 4}),
        page(bytes(48), {262: 8, 277: 3}),
        fits_file(),
    ]


def fits_file() -> bytes:
    cards = {"SIMPLE": "T", "BITPIX": 16, "NAXIS": 3, "NAXIS1": 2, "NAXIS2": 1, "NAXIS3": 2, "BZERO": 32768}
    header = "".join(f"{key:8}= {value}".ljust(80) for key, value in cards.items()) + "END"
    return header.ljust(2880).encode() + bytes(8)


def descriptions() -> list[bytes]:
    return [
        b"ImageJ=1\nimages=6\nchannels=2\nslices=3\nframes=1\norder=zct\nunit=um\nzunit=nm\nspacing=2\n"
        b"finterval=5\ntunit=ms\nfps=7\nmode=color\ncf=0\nc0=-32768\nc1=1\n",
        b'{"shape": [3, 2, 2, 2], "axes": "TCYX", "truncated": true}',
        b'<OME UUID="a"><Image><Pixels DimensionOrder="XYCZT" SizeC="2" SizeZ="1" SizeT="2" '
        b'PhysicalSizeX="1" PhysicalSizeXUnit="nm" TimeIncrement="3"><Channel Name="a" SamplesPerPixel="1"/>'
        b'<TiffData IFD="0" FirstT="0" PlaneCount="4"><UUID FileName="b">a</UUID></TiffData>'
        b'<Plane TheT="0" DeltaT="1"/><Plane TheT="1" DeltaT="2"/></Pixels></Image><Image/></OME>',
    ]


def presets() -> list[bytes]:
    root = Path(__file__).resolve().parents[2]
    files = [*sorted(root.glob("assets/presets/*.json")), root / "tests/engine/fixtures/preset-v1.json"]
    return [file.read_bytes() for file in files]


def main() -> None:
    curves = [b'\xef\xbb\xbfposition\r\n"-0.5";\r\n\r\n1e3 # note\r\n']
    seeds = {
        "curve": curves,
        "description": descriptions(),
        "model": [model_file()],
        "nrrd": nrrd_files(),
        "preset": presets(),
        "tiff": tiff_files(),
        "vox": vox_files(),
        "world": [(Path(__file__).parents[1] / "formats/fixtures/wall-v1.vxworld").read_bytes()],
    }
    for name, files in seeds.items():
        folder = Path(sys.argv[1], name)
        folder.mkdir(parents=True, exist_ok=True)
        for index, content in enumerate(files):
            (folder / f"seed{index}").write_bytes(content)


if __name__ == "__main__":
    main()
