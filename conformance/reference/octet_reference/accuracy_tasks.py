"""The accuracy table's tasks: for each, samples to calibrate on, other samples to judge by, and the measure."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from tokenizers import Tokenizer

from .inputs import HALF, IMAGENET_MEAN, IMAGENET_STD, input_names, normalized, photos
from .workspace import Feed, Workspace

Outputs = Sequence[NDArray[np.float32]]


@dataclass(frozen=True)
class Data:
    """`measure` compares a model's outputs on `evaluation` with the float model's."""

    calibration: list[Feed]
    evaluation: list[Feed]
    measure: Callable[[Outputs, Outputs], str]
    calibration_labels: Sequence[int] = ()


@dataclass(frozen=True)
class Task:
    model: str
    data: Callable[[Workspace, Path], Data]
    options: tuple[str, ...] = ()


def tokenized(folder: Path, texts: Sequence[str]) -> list[Feed]:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    names = input_names(folder)
    feeds: list[Feed] = []
    for row in tokenizer.encode_batch(list(texts)):
        columns = {"input_ids": row.ids, "attention_mask": row.attention_mask, "token_type_ids": row.type_ids}
        feeds.append({name: np.array([columns[name]], np.int64) for name in names})
    return feeds


def table(path: Path, delimiter: str) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(
            csv.reader(file, delimiter=delimiter, quoting=csv.QUOTE_MINIMAL if delimiter == "," else csv.QUOTE_NONE)
        )


def plain_sentences(workspace: Workspace) -> list[str]:
    """Distinct sentences in a fixed shuffled order, since the file groups them by genre."""
    distinct = sorted({row[0] for row in table(workspace.data / "text/stsb-dev.csv", ",")})
    return [distinct[index] for index in np.random.default_rng(0).permutation(len(distinct))]


def mean_cosine(actual: Outputs, expected: Outputs) -> str:
    pooled = [(a[0].mean(axis=0), e[0].mean(axis=0)) for a, e in zip(actual, expected, strict=True)]
    return f"cosine {np.mean([a @ e / np.linalg.norm(a) / np.linalg.norm(e) for a, e in pooled]):.4f}"


def accuracy(labels: Sequence[int], actual: Outputs, expected: Outputs) -> str:
    ours, theirs = (np.array([scores.argmax() for scores in outputs]) for outputs in (actual, expected))
    return f"{np.mean(ours == labels):.2%} right (float {np.mean(theirs == labels):.2%})"


def lines_read_alike(keys: Sequence[str], actual: Outputs, expected: Outputs) -> str:
    def read(scores: NDArray[np.float32]) -> str:
        return "".join(keys[index] for index, _ in groupby(scores[0].argmax(axis=1)))

    pairs = [(read(a), read(e)) for a, e in zip(actual, expected, strict=True)]
    same = np.mean([a == e for a, e in pairs])
    but_for_spaces = np.mean([a.replace(" ", "") == e.replace(" ", "") for a, e in pairs])
    return f"{same:.1%} of lines, {but_for_spaces:.1%} ignoring spaces"


def embeddings(workspace: Workspace, folder: Path) -> Data:
    feeds = tokenized(folder, plain_sentences(workspace)[:300])
    return Data(feeds[:100], feeds[100:], mean_cosine)


def sentiment(workspace: Workspace, folder: Path) -> Data:
    rows = table(workspace.data / "text/sst2-dev.tsv", "\t")[1:]
    labels = [int(row[1]) for row in rows]
    return Data(
        tokenized(folder, plain_sentences(workspace)[:100]),
        tokenized(folder, [row[0] for row in rows]),
        partial(accuracy, labels),
    )


def imagenet(mean: Sequence[float], std: Sequence[float], workspace: Workspace, _: Path) -> Data:
    classes = {name: int(index) for name, index in table(workspace.data / "imagenet/labels.txt", " ")}
    calibration, evaluation = workspace.images("calibration", 100), workspace.images("evaluation", 400)
    feeds: list[Feed] = [{"input": photos([path], mean=mean, std=std)} for path in (*calibration, *evaluation)]
    return Data(feeds[:100], feeds[100:], partial(accuracy, [classes[path.name] for path in evaluation]))


def printed_line(sentence: str, narrow: bool = False) -> Image.Image:
    """The first words of a sentence, cut out as a text detector would. Pillow's own font has narrow spaces."""
    text = " ".join(sentence.split()[:5])
    font = ImageFont.load_default(32) if narrow else ImageFont.truetype("DejaVuSans.ttf", 32)
    line = Image.new("RGB", (int(font.getlength(text)) + 16, 48), "white")
    ImageDraw.Draw(line).text((8, 4), text, fill="black", font=font)
    return line


def ocr_feed(line: Image.Image) -> Feed:
    return {"x": normalized(line, HALF, HALF)[np.newaxis]}


def reading(narrow: bool, workspace: Workspace, folder: Path) -> Data:
    feeds = [ocr_feed(printed_line(sentence, narrow)) for sentence in plain_sentences(workspace)[:232]]
    keys = ["", *(folder / "keys.txt").read_text(encoding="utf-8").rstrip("\n").split("\n"), " "]
    return Data(feeds[:32], feeds[32:], partial(lines_read_alike, keys))


def orientation(workspace: Workspace, _: Path) -> Data:
    """Every second line is upside down, which is class 1."""
    lines = [printed_line(sentence).resize((192, 48)) for sentence in plain_sentences(workspace)[:600]]
    labels = [index % 2 for index in range(len(lines))]
    feeds = [ocr_feed(line.rotate(180 * label)) for line, label in zip(lines, labels, strict=True)]
    return Data(feeds[:200], feeds[200:], partial(accuracy, labels[200:]), labels[:200])


TASKS = {
    "minilm-dynamic": Task("minilm", embeddings, ("--mode", "dynamic")),
    "minilm-static": Task("minilm", embeddings),
    "paddle-rec": Task("paddle-rec", partial(reading, False)),
    "paddle-rec-narrow": Task("paddle-rec", partial(reading, True)),
    "distilbert-sst2": Task("distilbert-sst2", sentiment),
    "resnet50": Task("resnet50", partial(imagenet, IMAGENET_MEAN, IMAGENET_STD)),
    "vit-b16": Task("vit-b16", partial(imagenet, HALF, HALF)),
    "mobilenet-per-tensor": Task("paddle-cls", orientation, ("--granularity", "per-tensor", "--max-drop", "0.02")),
}
