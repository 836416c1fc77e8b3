"""Times the person networks in PyTorch, as the peer of the benchmark's `network/` rows.

    pip install torch tflite
    python3 bench/networks_pytorch.py build/models

Each is built from its .tflite file, in float16 with channels last, and replayed as one CUDA graph with
cuDNN's fastest algorithms. The time is the median between CUDA events, with the input already on the GPU.
"""

import statistics
import sys
from pathlib import Path
from typing import Any

import numpy as np
import tflite
import torch
from torch.nn import functional

ROWS = {
    "pose_landmark": "pose_landmark_full",
    "pose_detection": "pose_detection",
    "face_landmark": "face_landmark",
    "hand_landmark": "hand_landmark_lite",
}
ELEMENTS = {0: "<f4", 1: "<f2", 2: "<i4"}
OPTIONS = {"CONV_2D": "Conv2DOptions", "DEPTHWISE_CONV_2D": "DepthwiseConv2DOptions", "ADD": "AddOptions"}
ACTIVATIONS = {0: lambda x: x, 1: functional.relu, 3: functional.relu6}


def constant(model: Any, tensor: Any) -> Any:
    values = model.Buffers(tensor.Buffer()).DataAsNumpy().view(ELEMENTS[tensor.Type()])
    if tensor.Sparsity() is None:
        return values.reshape(tensor.ShapeAsNumpy()).copy()

    def indices(kind: int, table: Any) -> Any:
        vector = tflite.Uint16Vector() if kind == 2 else tflite.Uint8Vector()
        vector.Init(table.Bytes, table.Pos)
        return vector.ValuesAsNumpy().astype(int)

    axis = tensor.Sparsity().DimMetadata(3)
    lengths = np.diff(indices(axis.ArraySegmentsType(), axis.ArraySegments()))
    columns = indices(axis.ArrayIndicesType(), axis.ArrayIndices())
    dense = np.zeros((len(lengths), tensor.Shape(3)), values.dtype)
    dense[np.repeat(np.arange(len(lengths)), lengths), columns] = values
    return dense.reshape(tensor.ShapeAsNumpy())


def convolve(picture: Any, weights: Any, biases: Any, stride: int, side: int, groups: int) -> Any:
    padding = max(0, (side - 1) * stride + weights.shape[2] - picture.shape[2])
    if padding % 2:
        picture = functional.pad(picture, (0, 1, 0, 1))
    return functional.conv2d(picture, weights, biases, stride, padding // 2, groups=groups)


def apply(name: str, inputs: list[Any], shape: list[int], stride: int) -> Any:
    """One operator. Tensors keep the file's order of axes, so a picture's permutation is channels last."""
    x, *others = inputs
    picture = x.permute(0, 3, 1, 2) if x.ndim == 4 else x
    on_pictures = {
        "CONV_2D": lambda: convolve(picture, others[0].permute(0, 3, 1, 2), others[1], stride, shape[1], 1),
        "DEPTHWISE_CONV_2D": lambda: convolve(picture, others[0], others[1], stride, shape[1], shape[3]),
        "PRELU": lambda: functional.prelu(picture, others[0].flatten()),
        "MAX_POOL_2D": lambda: functional.max_pool2d(picture, 2),
        "RESIZE_BILINEAR": lambda: functional.interpolate(picture, shape[1:3], mode="bilinear"),
        "PAD": lambda: functional.pad(picture, others[0][[2, 1, 3]].flatten().tolist()),
    }
    if name in on_pictures:
        return on_pictures[name]().permute(0, 2, 3, 1)
    return {
        "ADD": lambda: x + others[0],
        "DEPTH_TO_SPACE": lambda: x.unflatten(3, (2, 2, -1)).transpose(2, 3).reshape(shape),
        "FULLY_CONNECTED": lambda: functional.linear(x, *others),
        "MEAN": lambda: x.mean((1, 2)),
        "LOGISTIC": x.sigmoid,
        "RESHAPE": lambda: x.reshape(shape),
        "CONCATENATION": lambda: torch.cat(inputs, 1),
    }[name]()


class Network:
    def __init__(self, file: Path, dtype: Any) -> None:
        model = tflite.Model.GetRootAsModel(file.read_bytes(), 0)
        graph = model.Subgraphs(0)
        self.tensors: dict[int, Any] = {}
        for index in range(graph.TensorsLength()):
            if model.Buffers(graph.Tensors(index).Buffer()).DataLength():
                values = constant(model, graph.Tensors(index))
                self.tensors[index] = (
                    values if values.dtype == "i4" else torch.tensor(values).to("cuda", dtype)
                )
        self.input = torch.rand(graph.Tensors(graph.Inputs(0)).ShapeAsNumpy().tolist()).to("cuda", dtype)
        self.tensors[graph.Inputs(0)] = self.input
        self.outputs = graph.OutputsAsNumpy().tolist()

        self.operators = []
        for operator in map(graph.Operators, range(graph.OperatorsLength())):
            name = tflite.opcode2name(model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode())
            inputs, result = operator.InputsAsNumpy().tolist(), operator.Outputs(0)
            if name in ("DEQUANTIZE", "DENSIFY"):
                self.tensors[result] = self.tensors[inputs[0]]
                continue
            if name == "DEPTHWISE_CONV_2D":
                weights = self.tensors[inputs[1]].permute(3, 0, 1, 2)
                self.tensors[inputs[1]] = weights.clone(memory_format=torch.channels_last)
            stride, activation = 1, 0
            if name in OPTIONS:
                options = getattr(tflite, OPTIONS[name])()
                options.Init(operator.BuiltinOptions().Bytes, operator.BuiltinOptions().Pos)
                stride, activation = (
                    1 if name == "ADD" else options.StrideW(),
                    options.FusedActivationFunction(),
                )
            shape = graph.Tensors(result).ShapeAsNumpy().tolist()
            self.operators.append((name, inputs, result, shape, stride, ACTIVATIONS[activation]))

    def run(self) -> list[Any]:
        tensors = dict(self.tensors)
        for name, inputs, result, shape, stride, activate in self.operators:
            tensors[result] = activate(apply(name, [tensors[index] for index in inputs], shape, stride))
        return [tensors[index] for index in self.outputs]


def median_microseconds(network: Network) -> float:
    for _ in range(3):
        network.run()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        network.run()
    marks = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(200)]
    torch.cuda._sleep(10**8)  # The host gets ahead, so that its launches are not timed.
    for start, end in marks:
        start.record()
        graph.replay()
        end.record()
    torch.cuda.synchronize()
    return float(statistics.median(1000 * start.elapsed_time(end) for start, end in marks))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    torch.backends.cudnn.benchmark = True
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    for row, stem in ROWS.items():
        network = Network(Path(sys.argv[1], stem + ".tflite"), torch.float16)
        print(f"peer/pytorch/network/{row:<16}{median_microseconds(network):8.0f} us")


if __name__ == "__main__":
    main()
