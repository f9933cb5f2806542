"""Measurements of Octet's quantizer on real models."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
