"""Models quantized by ONNX Runtime's own tool."""

import shutil
from functools import partial
from pathlib import Path

from onnxruntime.quantization import QuantFormat, QuantType, quantize_dynamic, quantize_static

from .inputs import photos
from .workspace import Feed, Recipe, Workspace

CALIBRATION_IMAGES = 16
FORMATS = {"qdq": QuantFormat.QDQ, "qoperator": QuantFormat.QOperator}
TYPES = {"u8": QuantType.QUInt8, "s8": QuantType.QInt8}


class PhotoReader:
    """The calibration data, in the form that quantize_static reads."""

    def __init__(self, paths: list[Path]) -> None:
        self.feeds = ({"input": photos([path])} for path in paths)

    def get_next(self) -> Feed | None:
        return next(self.feeds, None)


def copy_companions(source: Path, folder: Path) -> None:
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("*.onnx"), dirs_exist_ok=True)


def static(source: str, form: str, pairing: str, workspace: Workspace, folder: Path) -> None:
    quantize_static(
        workspace.models / source / "model.onnx",
        folder / "model.onnx",
        PhotoReader(workspace.images("calibration", CALIBRATION_IMAGES)),
        quant_format=FORMATS[form],
        activation_type=TYPES[pairing[:2]],
        weight_type=TYPES[pairing[2:]],
        per_channel=True,
    )
    copy_companions(workspace.models / source, folder)


def dynamic(source: str, workspace: Workspace, folder: Path) -> None:
    quantize_dynamic(workspace.models / source / "model.onnx", folder / "model.onnx")
    copy_companions(workspace.models / source, folder)


RECIPES = {
    f"{source}-{form}-{pairing}": Recipe(partial(static, source, form, pairing), source)
    for source in ("resnet50", "mobilenetv2")
    for form in FORMATS
    for pairing in ("u8s8", "u8u8", "s8s8")
} | {f"{source}-int8": Recipe(partial(dynamic, source), source) for source in ("distilbert-sst2", "bert-base")}
