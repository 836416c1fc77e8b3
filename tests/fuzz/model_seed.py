"""A tiny .tflite file with every operator that the person models use."""

import json
import math
import struct
import subprocess
import tempfile
from pathlib import Path

SCHEMA = Path(__file__).resolve().parents[2] / "gpu/networks/tflite.fbs"
FORMATS = {"Float32": "f", "Float16": "e", "Int32": "i"}


def model_file() -> bytes:
    tensors, buffers, operators, codes = [{"shape": [1, 8, 8, 3]}], [{}], [], []

    def constant(shape, values=None, element="Float32", **more):
        values = values or [0.25] * math.prod(shape)
        buffers.append({"bytes": list(struct.pack(f"<{len(values)}{FORMATS[element]}", *values))})
        tensors.append({"shape": shape, "element": element, "buffer": len(buffers) - 1, **more})
        return len(tensors) - 1

    def apply(code, inputs, shape, **options):
        tensors.append({"shape": shape})
        codes.append({"code": code})
        operators.append({"code": len(codes) - 1, "inputs": inputs, "outputs": [len(tensors) - 1]})
        if options:
            operators[-1] |= {"options_type": code + "Options", "options": options}
        return len(tensors) - 1

    def convolve(code, source, weights, side, channels, stride=1, activation="None"):
        inputs = [source, weights, constant([channels])]
        return apply(code, inputs, [1, side, side, channels], stride=stride, activation=activation)

    def pad(source, shape, side, channels):
        return apply("Pad", [source, constant([4, 2], [0, 0, *[side] * 4, 0, channels], "Int32")], shape)

    rows = {
        "row_starts_type": "Shorts",
        "row_starts": {"values": list(range(33))},
        "columns_type": "Bytes",
        "columns": {"values": [3] * 32},
    }
    sparse = constant([32, 1, 1, 8], [0.5] * 32, "Float16", sparsity={"axes": [{}, {}, {}, rows]})
    weights = apply("Dequantize", [apply("Densify", [sparse], [32, 1, 1, 8])], [32, 1, 1, 8])

    first = convolve("Convolution", pad(0, [1, 10, 10, 3], 1, 0), constant([8, 3, 3, 3]), 4, 8, 2, "Relu6")
    bent = apply("Prelu", [first, constant([8])], [1, 4, 4, 8])
    wide = convolve(
        "Convolution", convolve("Depthwise", bent, constant([1, 5, 5, 8]), 2, 8, 2), weights, 2, 32
    )
    pooled = pad(apply("MaxPool", [bent], [1, 2, 2, 8]), [1, 2, 2, 32], 0, 24)
    summed = apply("Add", [pooled, wide], [1, 2, 2, 32], activation="Relu")
    spread = apply("DepthToSpace", [summed], [1, 4, 4, 8])
    mean = apply("Mean", [convolve("Depthwise", spread, constant([1, 3, 3, 8]), 3, 8)], [1, 8])
    score = apply(
        "Logistic", [apply("FullyConnected", [mean, constant([1, 8]), constant([1])], [1, 1])], [1, 1]
    )
    small = apply("Resize", [first], [1, 2, 2, 8])
    both = apply("Add", [apply("Slice", [summed], [1, 2, 2, 8]), small], [1, 2, 2, 8], activation="None")
    boxes = apply("Reshape", [convolve("Convolution", both, constant([3, 1, 1, 8]), 2, 3)], [1, 12])
    output = apply("Concatenate", [boxes, score], [1, 13])

    graph = {"tensors": tensors, "inputs": [0], "outputs": [output], "operators": operators}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "seed.json").write_text(
            json.dumps({"codes": codes, "graphs": [graph], "buffers": buffers})
        )
        subprocess.run(["flatc", "--binary", SCHEMA, "seed.json"], cwd=folder, check=True)
        return Path(folder, "seed.bin").read_bytes()
