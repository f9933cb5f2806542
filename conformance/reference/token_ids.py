"""Records what Hugging Face's tokenizers make of real and generated text, for TokenizerAgreementTest.

    python token_ids.py $OCTET_MODELS $OCTET_DATA

Each model's folder gets token-ids.jsonl. A line either replaces parts of tokenizer.json or holds one case.
"""

import argparse
import csv
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from octet_reference.workspace import Workspace

Json = dict[str, Any]

SCALARS = [code for code in range(sys.maxunicode + 1) if not 0xD800 <= code <= 0xDFFF]
SCRIPTS = [(0x20, 0x7F), (0, 0x250), (0x300, 0x530), (0x590, 0xF00), (0x1E00, 0x2100), (0x3000, 0x3100)]
SCRIPTS += [(0x4E00, 0x5200), (0xAC00, 0xD7A4), (0xF900, 0x10000), (0x1D15E, 0x1D1C1), (0x1F300, 0x1FB00)]
FRAGMENTS = [" ", "  ", "\t", "\r\n", "[MASK]", "[SEP]", "[mask]", "##ing", "İstanbul", "ΟΔΟΣ", "a" * 101, "b" * 100]
FRAGMENTS += ["unaffable", "New York", "new york city", "CAFÉ", "<x>", "tok", "_", "\u200d", "\u302e\u0301\u1b44"]


def generated(rng: random.Random) -> str:
    parts: list[str] = []
    for _ in range(rng.randrange(12)):
        if rng.random() < 0.5:
            parts.append(rng.choice(FRAGMENTS))
        else:
            script = rng.choice(SCRIPTS)
            parts.extend(chr(rng.randrange(*script)) for _ in range(rng.randint(1, 4)))
    return "".join(parts)


def every_character() -> Iterator[list[str]]:
    """Between two letters, a character that is dropped, splits words or is unknown gives three different results."""
    for start in range(0, len(SCALARS), 512):
        yield [" ".join(f"a{chr(code)}b" for code in SCALARS[start : start + 512])]


def added_tokens(original: Json) -> list[Json]:
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized", "special"], False)
    extra = {"New York": "normalized", "new york city": "normalized", "<x>": "lstrip", "CAFÉ": "rstrip"}
    extra["tok_"] = "single_word"
    first = len(original["model"]["vocab"])
    return [
        *original["added_tokens"],
        *({"id": first + i, "content": text, **flags, flag: True} for i, (text, flag) in enumerate(extra.items())),
    ]


def variations(original: Json) -> Iterator[Json]:
    ends = {"sep": ["[SEP]", 102], "cls": ["[CLS]", 101]}
    pad = {"pad_id": 7, "pad_type_id": 1, "pad_token": "[PAD]"}
    yield {"added_tokens": added_tokens(original)}
    for direction, length in [("Right", 16), ("Left", 17)]:
        yield {
            "truncation": {"direction": direction, "max_length": length, "strategy": "LongestFirst", "stride": 0},
            "padding": {"direction": direction, "strategy": "BatchLongest", "pad_to_multiple_of": 8, **pad},
        }
    for strategy in ["OnlyFirst", "OnlySecond"]:
        yield {"truncation": {"direction": "Right", "max_length": 128, "strategy": strategy, "stride": 0}}
    yield {"post_processor": {"type": "BertProcessing", **ends}}
    yield {"post_processor": {"type": "RobertaProcessing", "trim_offsets": True, "add_prefix_space": False, **ends}}
    yield {"post_processor": None, "normalizer": None}
    for step in ["clean_text", "handle_chinese_chars", "strip_accents", "lowercase"]:
        yield {"normalizer": {**original["normalizer"], step: not original["normalizer"][step]}}


def record(original: Json, changes: Json, cases: list[list[str]]) -> Iterator[Json]:
    yield {"changes": changes}
    tokenizer = Tokenizer.from_str(json.dumps(original | changes))
    for texts in cases:
        try:
            encoding = tokenizer.encode(*texts)
        except Exception:  # The library raises nothing narrower when it cannot truncate.
            yield {"texts": texts}
        else:
            yield {"texts": texts, "ids": encoding.ids, "types": encoding.type_ids, "mask": encoding.attention_mask}


def lines(original: Json, workspace: Workspace) -> Iterator[Json]:
    rng = random.Random(0)
    with (workspace.data / "text" / "stsb-dev.csv").open(encoding="utf-8", newline="") as file:
        pairs = [row[:2] for row in csv.reader(file)]
    singles = [[text] for text in workspace.sentences() + [text for pair in pairs for text in pair]]
    drawn = [[generated(rng) for _ in range(rng.randint(1, 2))] for _ in range(5000)]
    yield from record(original, {}, singles + pairs + drawn)
    yield from record(original, {"truncation": None, "padding": None}, list(every_character()))
    for changes in variations(original):
        yield from record(original, changes, drawn[:1000])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path)
    parser.add_argument("data", type=Path)
    workspace = Workspace(**vars(parser.parse_args()))
    for name in ["minilm", "bert-multilingual"]:
        folder = workspace.models / name
        original = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
        text = "".join(json.dumps(line) + "\n" for line in lines(original, workspace))
        (folder / "token-ids.jsonl").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
