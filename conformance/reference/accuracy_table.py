"""Quantize real models with Octet and with ONNX Runtime, both at their defaults, and print what each keeps.

Every file is run in ONNX Runtime's fused profile, whose bits are Octet's, so one runtime judges both quantizers.
"""

import argparse
import os
import re
import shlex
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime as ort
from onnxruntime.quantization import quantize_dynamic, quantize_static

from octet_reference.accuracy_tasks import TASKS, Data, Outputs, Task
from octet_reference.workspace import Feed, Workspace

ROOT = Path(__file__).resolve().parents[2]
COLUMNS = ("octet", "plain", "onnxruntime", "speed")


class FeedReader:
    def __init__(self, feeds: Sequence[Feed]) -> None:
        self.feeds = iter(feeds)

    def get_next(self) -> Feed | None:
        return next(self.feeds, None)


def outputs(model: Path, feeds: Sequence[Feed], signed_activations: bool = False) -> Outputs:
    options = ort.SessionOptions()
    options.log_severity_level = 3
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.intra_op_num_threads = 1
    options.add_session_config_entry(
        "session.qdqisint8allowed" if signed_activations else "session.x64quantprecision", "1"
    )
    session = ort.InferenceSession(model, options)
    return [session.run(None, feed)[0] for feed in feeds]


@dataclass(frozen=True)
class Trial:
    """One task, with a folder that keeps its samples, the float outputs and the quantized files."""

    task: Task
    data: Data
    source: Path
    folder: Path
    octet: Sequence[str]

    def samples(self) -> Path:
        folder = self.folder / "calibration"
        folder.mkdir(parents=True, exist_ok=True)
        for index, feed in enumerate(self.data.calibration):
            np.savez(folder / f"{index:04}.npz", allow_pickle=False, **feed)
        return folder

    def judge(self, model: Path, signed_activations: bool = False) -> str:
        saved = self.folder / "float.npz"
        if not saved.exists():
            np.savez(saved, *outputs(self.source, self.data.evaluation))
        with np.load(saved) as expected:
            return self.data.measure(outputs(model, self.data.evaluation, signed_activations), list(expected.values()))

    def run_octet(self, *arguments: str | Path) -> str:
        done = subprocess.run([*self.octet, *arguments], stdout=subprocess.PIPE, text=True, check=False)
        # Status 1 is a limit that was not met, which the table should show.
        if done.returncode > 1:
            raise SystemExit(done.returncode)
        return done.stdout

    def with_octet(self, name: str, options: Sequence[str]) -> str:
        arguments: list[str | Path] = ["--data", self.samples(), *self.task.options, *options]
        if self.data.calibration_labels:
            np.save(self.folder / "labels.npy", np.array(self.data.calibration_labels))
            arguments += ["--labels", self.folder / "labels.npy"]
        model, start = self.folder / f"{name}.onnx", time.monotonic()
        report = self.run_octet("quantize", self.source, "-o", model, *arguments)
        seconds = time.monotonic() - start
        model.with_suffix(".txt").write_text(report, encoding="utf-8")
        facts = re.findall(r"^(?:Multiply-adds|Search) +(.*)$", report, re.MULTILINE)
        return f"{self.judge(model)}; {'; '.join(facts)}; {seconds:.0f} s"

    def with_onnx_runtime(self) -> str:
        model, dynamic = self.folder / "onnxruntime.onnx", "dynamic" in self.task.options
        if dynamic:
            quantize_dynamic(self.source, model)
        else:
            quantize_static(self.source, model, FeedReader(self.data.calibration))
        return self.judge(model, signed_activations=not dynamic)

    def speed(self, bench: Sequence[str]) -> str:
        files = (self.folder / name for name in ("octet.onnx", "plain.onnx", "calibration/0000.npz"))
        command = [*bench, "--rounds", "15", "--seconds", "1.5", "--pair", *map(str, files)]
        ratio = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()
        return f"{ratio} of the time of --plain"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help=f"any of {', '.join(TASKS)} (default: all)")
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds imagenet/ and text/")
    parser.add_argument("--models", type=Path, default=Path.home() / ".cache/octet/models")
    parser.add_argument("--work", type=Path, default=Path.home() / ".cache/octet/accuracy")
    parser.add_argument("--octet", default=shlex.quote(str(ROOT / "octet")))
    parser.add_argument("--bench", default=shlex.quote(str(ROOT / "bench/run")))
    parser.add_argument("--columns", nargs="+", choices=COLUMNS, default=COLUMNS)
    parser.add_argument("--options", default="", help="further options for Octet's column, such as --no-smooth")
    given = parser.parse_args()
    if unknown := set(given.tasks) - set(TASKS):
        parser.error(f"unknown tasks: {', '.join(sorted(unknown))}")
    for name in given.tasks or TASKS:
        task = TASKS[name]
        folder = given.models / task.model
        data = task.data(Workspace(given.models, given.data), folder)
        trial = Trial(task, data, folder / "model.onnx", given.work / name, shlex.split(given.octet))
        trial.samples()
        for column in given.columns:
            if column == "speed":
                result = trial.speed(shlex.split(given.bench))
            elif column == "onnxruntime":
                result = trial.with_onnx_runtime()
            else:
                result = trial.with_octet(column, ["--plain"] if column == "plain" else shlex.split(given.options))
            print(f"| {name} | {column} | {result} |", flush=True)


if __name__ == "__main__":
    main()
