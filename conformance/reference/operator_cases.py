"""Writes random cases of the image, signal and sequence operators, with expected outputs, for `octet check`.

    python operator_cases.py FOLDER && octet check FOLDER

ONNX's node tests leave most combinations of these operators' attributes untried, and ONNX Runtime's own not at all.
"""

import argparse
from pathlib import Path

from octet_reference import sequence_cases, vision_cases
from octet_reference.cases import Draw, write_case


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=40, help="cases of each family (default: 40)")
    arguments = parser.parse_args()
    for family in vision_cases.FAMILIES + sequence_cases.FAMILIES:
        names = {seed: arguments.folder / f"{family.__name__}_{seed}" for seed in range(arguments.count)}
        refusals = [reason for seed, name in names.items() if (reason := write_case(name, family(Draw(seed))))]
        if refusals:
            print(f"SKIPPED {len(refusals)} of {family.__name__}, which the oracle refused: {refusals[0][:300]}")


if __name__ == "__main__":
    main()
