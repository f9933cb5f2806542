"""Exports the real models that Octet's conformance tests and benchmarks run."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
