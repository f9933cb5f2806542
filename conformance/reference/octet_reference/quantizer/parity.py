"""Compares the scales, zero points and weights of --plain with those of ONNX Runtime's quantizer."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper
from onnxruntime.quantization import QuantFormat, QuantType, quantize_dynamic, quantize_static

from .lab import FolderReader, Lab

SAMPLES = 8
INT32_MAX = 2**31 - 1
INPUT_SPAN = 255
Stored = dict[str, NDArray[Any]]


def stored(path: Path) -> Stored:
    """Finds each layer's quantized operands by its node's name, since the two tools name tensors differently."""
    graph = onnx.load(path).graph
    constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    dequantizers = {node.output[0]: node for node in graph.node if node.op_type == "DequantizeLinear"}
    found = {}
    for node in graph.node:
        for position, name in enumerate(node.input):
            if name in dequantizers and node.op_type in ("Conv", "Gemm", "MatMul", "GlobalAveragePool"):
                role = (
                    "bias" if position == 2 else "weight" if dequantizers[name].input[0] in constants else "activation"
                )
                for part, source in zip(("values", "scale", "zero point"), dequantizers[name].input, strict=False):
                    if source in constants:
                        found[f"{role} {part}|{node.name}|{position}"] = constants[source].ravel()
    if not found:
        parts = {"_quantized": "values", "_scale": "scale", "_zero_point": "zero point"}
        for name, values in constants.items():
            found |= {f"weight {part}|{name}": values.ravel() for end, part in parts.items() if name.endswith(end)}
    return found


def with_room(theirs: Stored, key: str) -> NDArray[Any]:
    """Returns their bias, cut by just what its channel's products can add to it beyond the edge of int32.

    This is the listed difference. It is worked out from their file alone, so Octet's bias must equal it.
    """
    node = key.split("|")[1]
    bias = theirs[key].astype(np.int64)
    weights = theirs[f"weight values|{node}|1"].astype(np.int64).reshape(bias.size, -1)
    zero_points = theirs[f"weight zero point|{node}|1"].reshape(-1, 1)
    edge = INT32_MAX - INPUT_SPAN * np.abs(weights - zero_points).sum(axis=1)
    return np.asarray(bias.clip(-edge, edge))


def compare(lab: Lab, what: str, ours: Stored, theirs: Stored) -> None:
    total: Counter[str] = Counter()
    equal: Counter[str] = Counter()
    for key in sorted(ours.keys() & theirs.keys()):
        kind = key.split("|")[0]
        total[kind] += 1
        if np.array_equal(ours[key], theirs[key]):
            equal[kind] += 1
        elif kind == "bias values" and np.array_equal(ours[key], with_room(theirs, key)):
            equal[kind] += 1
            print(f"       {key}: equal but for {np.sum(ours[key] != theirs[key])} cut at the edge of int32")
        else:
            differing = np.flatnonzero(ours[key] != theirs[key])
            first = differing[0]
            print(f"       {key}: {differing.size} differ, such as {ours[key][first]!s} and {theirs[key][first]!s}")
    figure = ", ".join(f"{kind} {equal[kind]}/{total[kind]}" for kind in total)
    unmatched = len([key for key in theirs.keys() - ours.keys() if not key.startswith("bias zero point")])
    lab.report(f"parity, {what}", f"{figure}; {unmatched} only in theirs", bool(total) and equal == total)


def order_of_sums() -> str:
    """ONNX Runtime's float Softmax, and so the ranges after it, depend on the processor."""
    return "avx512" if "avx512f" in Path("/proc/cpuinfo").read_text(encoding="utf-8") else "avx2"


def measure(lab: Lab) -> None:
    samples = {
        "resnet18": lab.photos("calibration", SAMPLES),
        "minilm": lab.save("sentences", lab.text_feeds("minilm", lab.workspace.sentences()[:SAMPLES])),
    }
    theirs = lab.scratch / "theirs.onnx"
    for name, data in samples.items():
        for activations, granularity in (("uint8", "per-channel"), ("int8", "per-tensor")):
            quantize_static(
                lab.model(name),
                theirs,
                FolderReader(data),
                quant_format=QuantFormat.QDQ,
                activation_type=QuantType.QUInt8 if activations == "uint8" else QuantType.QInt8,
                per_channel=granularity == "per-channel",
            )
            options = f"--plain --activations {activations} --granularity {granularity} --match {order_of_sums()}"
            ours = lab.quantize(name, options, data)
            compare(lab, f"{name}, static, {activations}, {granularity}", stored(ours), stored(theirs))
    quantize_dynamic(lab.model("minilm"), theirs)
    ours = lab.quantize("minilm", "--plain --granularity per-tensor")
    compare(lab, "minilm, dynamic, per-tensor", stored(ours), stored(theirs))
