"""Whether the options that other quantizers get wrong do what they say, on real models."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from .lab import FolderReader, Lab, cosine, in_onnx_runtime

CNNS = ("mobilenetv2", "resnet50")
FORMATS = ("qdq", "qoperator")
CONVERSIONS = {"QuantizeLinear", "DequantizeLinear"}
PAIRINGS = (("uint8", "int8"), ("uint8", "uint8"), ("int8", "int8"))

# Enough to show that a graph is right; accuracy is measured on whole sets.
FEW = 8
LEAST_COSINE = 0.9


def float_nodes(graph: onnx.GraphProto, form: str) -> list[str]:
    """Follows 8-bit values through the graph, independently of Octet's own report."""
    operators = [node for node in graph.node if node.op_type not in CONVERSIONS]
    dequantized = {node.output[0] for node in graph.node if node.op_type == "DequantizeLinear"}
    if form == "qoperator":
        real = dequantized | {value.name for value in graph.input}
        return [node.name for node in operators if real & set(node.input)]
    exempt = {tensor.name for tensor in graph.initializer if tensor.data_type == onnx.TensorProto.INT64}
    quantized = {node.input[0] for node in graph.node if node.op_type == "QuantizeLinear"}
    return [
        node.name
        for node in operators
        if not (set(node.input) <= dequantized | exempt and set(node.output) <= quantized)
    ]


@cache
def reference_outputs(model: Path, data: Path) -> NDArray[Any]:
    return np.concatenate(in_onnx_runtime(model, FolderReader(data).feeds))


def float_outputs(lab: Lab, name: str, data: Path) -> NDArray[Any]:
    return reference_outputs(lab.model(name), data)


def agreement(lab: Lab, name: str, quantized: Path, data: Path) -> float:
    """Returns the cosine to float in Octet, once the file has also run in ONNX Runtime."""
    in_onnx_runtime(quantized, [next(FolderReader(data).feeds)])
    return cosine(float_outputs(lab, name, data), lab.run(quantized, data))


def int8_only(lab: Lab) -> None:
    data = lab.photos("calibration", FEW)
    for name in CNNS:
        for form in FORMATS:
            file = lab.quantize(name, f"--int8-only --format {form}", data)
            left, near = float_nodes(onnx.load(file).graph, form), agreement(lab, name, file, data)
            figure = f"{len(left)} float nodes, cosine {near:.4f}"
            lab.report(f"int8-only, {name}, {form}", figure, not left and near > LEAST_COSINE)


def per_tensor(lab: Lab) -> None:
    data = lab.photos("calibration", FEW)
    for name in CNNS:
        file = lab.quantize(name, "--granularity per-tensor --weight-scheme asymmetric", data)
        scales = [tensor for tensor in onnx.load(file).graph.initializer if "_scale" in tensor.name]
        vectors = sum(len(tensor.dims) > 0 for tensor in scales)
        in_onnx_runtime(file, [next(FolderReader(data).feeds)])
        lab.report(
            f"per-tensor, {name}", f"{vectors} of {len(scales)} scales are vectors", not vectors and bool(scales)
        )
    data, evaluation = lab.photos("calibration", 100), lab.photos("evaluation", 400)
    rows = (lab.workspace.data / "imagenet" / "labels.txt").read_text(encoding="utf-8").splitlines()
    classes = {Path(row.split()[0]).name: int(row.split()[1]) for row in rows}
    labels = np.array([classes[path.name] for path in lab.workspace.images("evaluation", 400)])
    before = np.mean(float_outputs(lab, "resnet50", evaluation).argmax(1) == labels)
    after = np.mean(lab.run(lab.quantize("resnet50", "--granularity per-tensor", data), evaluation).argmax(1) == labels)
    lab.report(
        "per-tensor, resnet50, top-1 within 2%", f"{after:.2%}, float {before:.2%}", bool(after >= 0.98 * before)
    )


def float8(lab: Lab) -> None:
    data = lab.photos("calibration", FEW)
    for kind in ("fp8e4m3", "fp8e5m2"):
        for method in ("minmax", "percentile", "entropy", "mse", "distribution"):
            file = lab.quantize("resnet18", f"--activations {kind} --weights {kind} --calibration {method}", data)
            near = agreement(lab, "resnet18", file, data)
            lab.report(f"{kind}, resnet18, {method}", f"cosine {near:.4f}", near > LEAST_COSINE)


def quantized_io(lab: Lab) -> None:
    data = lab.photos("calibration", FEW)
    pixels = np.concatenate([feed["input"] for feed in FolderReader(data).feeds])
    for name in CNNS:
        for form in FORMATS:
            file = lab.quantize(name, f"--quantized-io --format {form}", data)
            entries = onnx.load(file).metadata_props
            given = {entry.key: float(entry.value) for entry in entries if not entry.key.startswith("octet.")}
            steps = np.rint(pixels / given["input.scale"]) + given["input.zero_point"]
            feed = {"input": steps.clip(0, 255).astype(np.uint8)}
            theirs = in_onnx_runtime(file, [feed])[0]
            ours = lab.run(file, lab.save(f"codes-{name}-{form}", [feed]))
            near = cosine(float_outputs(lab, name, data), (ours - given["logits.zero_point"]) * given["logits.scale"])
            met = ours.dtype == theirs.dtype == np.uint8 and near > LEAST_COSINE
            lab.report(f"quantized-io, {name}, {form}", f"uint8 in, {ours.dtype} out, cosine {near:.4f}", met)


def dynamic(lab: Lab) -> None:
    rows = (lab.workspace.data / "text" / "sst2-dev.tsv").read_text(encoding="utf-8").splitlines()[1:]
    labels = np.array([int(row.split("\t")[1]) for row in rows])
    sentences = lab.workspace.sentences()
    reviews = lab.save("reviews", lab.text_feeds("distilbert-sst2", sentences))
    before = np.mean(float_outputs(lab, "distilbert-sst2", reviews).argmax(1) == labels)
    passage = lab.save("passage", lab.text_feeds("bert-multilingual", [" ".join(sentences[:FEW])]))
    for activations, weights in PAIRINGS:
        options, pairing = f"--activations {activations} --weights {weights}", f"{activations} x {weights}"
        file = lab.quantize("distilbert-sst2", options)
        in_onnx_runtime(file, [next(FolderReader(reviews).feeds)])
        after = np.mean(lab.run(file, reviews).argmax(1) == labels)
        figure = f"{after:.2%} of {len(labels)}, float {before:.2%}"
        lab.report(f"dynamic, distilbert-sst2, {pairing}, within 1 point", figure, bool(after >= before - 0.01))
        near = agreement(lab, "bert-multilingual", lab.quantize("bert-multilingual", options), passage)
        lab.report(f"dynamic, bert-multilingual, {pairing}", f"cosine {near:.4f}", near > LEAST_COSINE)
