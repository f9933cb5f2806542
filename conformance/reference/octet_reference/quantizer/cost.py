"""The time and the heap that calibrating ResNet-50 takes."""

import re
import time

from onnxruntime.quantization import QuantType, quantize_static

from .lab import FolderReader, Lab

# What is alive at a collection varies a little with the moment at which it happens.
HEAP_TOLERANCE = 1.05


def time_beside_onnx_runtime(lab: Lab) -> None:
    """Octet's time includes starting the JVM; ONNX Runtime's leaves out starting Python."""
    data, model, target = lab.photos("calibration", 100), lab.model("resnet50"), lab.scratch / "timed.onnx"
    start = time.perf_counter()
    lab.octet("quantize", model, "--plain", "--data", data, "-o", target)
    middle = time.perf_counter()
    quantize_static(model, target, FolderReader(data), activation_type=QuantType.QUInt8, per_channel=True)
    ours, theirs = middle - start, time.perf_counter() - middle
    lab.report("time, resnet50, 100 images", f"{ours:.1f} s, ONNX Runtime {theirs:.1f} s", ours <= theirs)


def live_megabytes(lab: Lab, count: int) -> int:
    """Returns the most that survived any collection, under a fixed small heap."""
    images = lab.workspace.images("calibration", 100)
    folder = lab.scratch / f"images-{count}"
    folder.mkdir()
    for index in range(count):
        (folder / f"{index:04}.jpg").symlink_to(images[index % len(images)].resolve())
    log = lab.scratch / f"gc-{count}.log"
    lab.octet(
        *("quantize", lab.model("resnet50"), "--plain", "-o", lab.scratch / "heap.onnx"),
        *("--data", folder, "--preprocess", "imagenet"),
        jvm=("-Xmx400m", "-XX:+UseSerialGC", f"-Xlog:gc:file={log}"),
    )
    return max(int(size) for size in re.findall(r"Pause Full.*->(\d+)M", log.read_text(encoding="utf-8")))


def heap(lab: Lab) -> None:
    few, many = live_megabytes(lab, 100), live_megabytes(lab, 1000)
    lab.report("heap, resnet50", f"{few} MB alive with 100 images, {many} MB with 1,000", many <= HEAP_TOLERANCE * few)
