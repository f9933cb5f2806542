"""Measure Octet's quantizer on real models, beside ONNX Runtime's. Exits with 1 if a target is missed."""

import argparse
import os
import shlex
import sys
import tempfile
from pathlib import Path

from octet_reference.quantizer import cost, options, parity
from octet_reference.quantizer.lab import Lab
from octet_reference.workspace import Workspace

PARTS = {
    "int8-only": options.int8_only,
    "per-tensor": options.per_tensor,
    "fp8": options.float8,
    "quantized-io": options.quantized_io,
    "dynamic": options.dynamic,
    "parity": parity.measure,
    "time": cost.time_beside_onnx_runtime,
    "heap": cost.heap,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--models", type=Path, default=os.environ.get("OCTET_MODELS"))
    parser.add_argument("--data", type=Path, default=os.environ.get("OCTET_DATA"))
    parser.add_argument("--octet", default="java -jar dist/target/octet.jar", help="a java command that starts Octet")
    arguments = parser.parse_args()
    if arguments.models is None or arguments.data is None:
        parser.error("give --models and --data, or set OCTET_MODELS and OCTET_DATA")
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"unknown parts: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(Workspace(arguments.models, arguments.data), shlex.split(arguments.octet), Path(scratch))
        for part in arguments.parts or PARTS:
            PARTS[part](lab)
    return 1 if lab.misses else 0


if __name__ == "__main__":
    sys.exit(main())
