"""The time and the heap that calibrating ResNet-50 takes."""

import time
from pathlib import Path

from onnxruntime.quantization import QuantType, quantize_static

from .lab import FolderReader, Lab

HEAPS_MB = range(64, 1025, 32)


def time_beside_onnx_runtime(lab: Lab) -> None:
    """Octet's time includes starting the JVM; ONNX Runtime's leaves out starting Python."""
    data, model, target = lab.photos("calibration", 100), lab.model("resnet50"), lab.scratch / "timed.onnx"
    start = time.perf_counter()
    lab.octet("quantize", model, "--plain", "--data", data, "-o", target)
    middle = time.perf_counter()
    quantize_static(model, target, FolderReader(data), activation_type=QuantType.QUInt8, per_channel=True)
    ours, theirs = middle - start, time.perf_counter() - middle
    lab.report("time, resnet50, 100 images", f"{ours:.1f} s, ONNX Runtime {theirs:.1f} s", ours <= theirs)


def linked_images(lab: Lab, count: int) -> Path:
    images = lab.workspace.images("calibration", 100)
    folder = lab.scratch / f"images-{count}"
    folder.mkdir()
    for index in range(count):
        (folder / f"{index:04}.jpg").symlink_to(images[index % len(images)].resolve())
    return folder


def fits(lab: Lab, images: Path, megabytes: int) -> bool:
    try:
        lab.octet(
            *("quantize", lab.model("resnet50"), "--plain", "-o", lab.scratch / "heap.onnx"),
            *("--data", images, "--preprocess", "imagenet"),
            jvm=(f"-Xmx{megabytes}m", "-XX:+UseSerialGC"),
        )
    except RuntimeError as failure:
        if "-Xmx" not in str(failure):
            raise
        return False
    return True


def heap(lab: Lab) -> None:
    """Finds the smallest heap that serves 100 images, and gives 1,000 no more."""
    few = linked_images(lab, 100)
    least = next(megabytes for megabytes in HEAPS_MB if fits(lab, few, megabytes))
    met = fits(lab, linked_images(lab, 1000), least)
    lab.report("heap, resnet50", f"100 images need {least} MB; 1,000 {'fit' if met else 'do not fit'} in that", met)
