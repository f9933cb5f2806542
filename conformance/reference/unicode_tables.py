"""Writes the character tables of Octet's tokenizer by asking Hugging Face's tokenizers about every code point.

Its answers mix several Unicode versions, and a JDK's change with each release, so neither can stand in for the other.

    python unicode_tables.py > ../../data-io/src/main/resources/dev/octet/internal/text/unicode.properties
"""

import sys
from collections.abc import Callable, Iterator
from textwrap import wrap

import tokenizers
from tokenizers import AddedToken, Tokenizer, models, normalizers, pre_tokenizers

CHARACTERS = [chr(code) for code in range(sys.maxunicode + 1) if not 0xD800 <= code <= 0xDFFF]

# Marks of the highest and the lowest combining class: any other mark trades places with one of them.
LAST_MARK, FIRST_MARK = "\u0345", "\u0334"


def bert_step(step: str) -> Callable[[str], str]:
    steps = dict.fromkeys(["clean_text", "handle_chinese_chars", "strip_accents", "lowercase"], False)
    normalize: Callable[[str], str] = normalizers.BertNormalizer(**{**steps, step: True}).normalize_str
    return normalize


def word_test() -> Callable[[str], bool]:
    """A character is part of a word if it stops a single-word token beside it from matching."""
    tokenizer = Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
    tokenizer.add_tokens([AddedToken("<>", single_word=True, normalized=False)])
    return lambda c: 1 not in tokenizer.encode(c + "<>").ids


def classes() -> dict[str, Callable[[str], bool]]:
    clean, space_out, strip = map(bert_step, ["clean_text", "handle_chinese_chars", "strip_accents"])
    split = pre_tokenizers.BertPreTokenizer().pre_tokenize_str
    decompose = normalizers.NFD().normalize_str
    return {
        "control": lambda c: clean(c) == "",
        "whitespace": lambda c: not split(c),
        "punctuation": lambda c: len(split(f"a{c}a")) == 3,
        "ideograph": lambda c: space_out(c) != c,
        "accent": lambda c: strip(c) == "",
        "decomposing": lambda c: any(decompose(text) != text for text in (LAST_MARK + c, c + FIRST_MARK)),
        "word": word_test(),
    }


def ranges(test: Callable[[str], bool]) -> Iterator[str]:
    codes = {ord(c) for c in CHARACTERS if test(c)}
    starts = sorted(code for code in codes if code - 1 not in codes)
    ends = sorted(code for code in codes if code + 1 not in codes)
    for start, end in zip(starts, ends, strict=True):
        yield f"{start:X}" if start == end else f"{start:X}-{end:X}"


def lower_cases() -> Iterator[str]:
    lower = bert_step("lowercase")
    for c in CHARACTERS:
        if lower(c) != c:
            yield ">".join(f"{ord(part):X}" for part in c + lower(c))


def main() -> None:
    print(f"# Written by conformance/reference/unicode_tables.py from tokenizers {tokenizers.__version__}.")
    tables = {name: ranges(test) for name, test in classes().items()} | {"lowercase": lower_cases()}
    for name, entries in tables.items():
        print(" \\\n  ".join(wrap(f"{name} = {' '.join(entries)}", 100, break_on_hyphens=False)))


if __name__ == "__main__":
    main()
