"""Runs Octet's commands, prepares samples, and keeps the score."""

import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime as ort
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ..inputs import input_names, photos
from ..workspace import Feed, Workspace


@dataclass
class Lab:
    workspace: Workspace
    command: list[str]
    scratch: Path
    misses: list[str] = field(default_factory=list)

    def report(self, what: str, figure: str, met: bool) -> None:
        print(f"{'met   ' if met else 'MISSED'} {what}: {figure}", flush=True)
        if not met:
            self.misses.append(what)

    def model(self, name: str) -> Path:
        return self.workspace.models / name / "model.onnx"

    def octet(self, *arguments: str | Path, jvm: Iterable[str] = ()) -> str:
        command = [self.command[0], *jvm, *self.command[1:], *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(f"octet {arguments[0]} failed: {done.stderr}")
        return done.stdout

    def quantize(self, name: str, options: str, data: Path | None = None) -> Path:
        """Returns a file that passed onnx.checker."""
        target = self.scratch / "octet.onnx"
        self.octet("quantize", self.model(name), "-o", target, *options.split(), *(("--data", data) if data else ()))
        onnx.checker.check_model(target, full_check=True)
        return target

    def run(self, model: Path, data: Path) -> NDArray[Any]:
        """Returns the first output, as Octet computes it."""
        target = self.scratch / "outputs.npz"
        self.octet("run", model, "--input", data, "-o", target)
        with np.load(target) as outputs:
            return np.asarray(outputs[outputs.files[0]])

    def photo_feeds(self, split: str, count: int) -> Iterator[Feed]:
        return ({"input": photos([path])} for path in self.workspace.images(split, count))

    def text_feeds(self, name: str, texts: list[str]) -> Iterator[Feed]:
        folder = self.model(name).parent
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.no_padding()
        names = input_names(folder)
        for row in tokenizer.encode_batch(texts):
            columns = {"input_ids": row.ids, "attention_mask": row.attention_mask, "token_type_ids": row.type_ids}
            yield {key: np.array([columns[key]], np.int64) for key in names}

    def save(self, label: str, feeds: Iterable[Feed]) -> Path:
        """Returns a folder with one file a sample, so that both quantizers see the same bits."""
        folder = self.scratch / label
        if not folder.exists():
            folder.mkdir()
            for index, feed in enumerate(feeds):
                arrays: dict[str, Any] = dict(feed)
                np.savez(folder / f"{index:04}.npz", **arrays)
        return folder

    def photos(self, split: str, count: int) -> Path:
        return self.save(f"{split}-{count}", self.photo_feeds(split, count))


class FolderReader:
    """Saved samples, in the form that quantize_static reads."""

    def __init__(self, folder: Path) -> None:
        self.feeds = (dict(np.load(path)) for path in sorted(folder.iterdir()))

    def get_next(self) -> Feed | None:
        return next(self.feeds, None)


def in_onnx_runtime(model: Path, feeds: Iterable[Feed]) -> list[NDArray[Any]]:
    """Returns the first output for each feed, at the default level of optimization."""
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    session = ort.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return [session.run(None, feed)[0] for feed in feeds]


def cosine(first: NDArray[Any], second: NDArray[Any]) -> float:
    a, b = first.astype(np.float64).ravel(), second.astype(np.float64).ravel()
    return float(a @ b / np.sqrt((a @ a) * (b @ b)))
