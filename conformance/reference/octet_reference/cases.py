"""One-node models in ONNX's test-data layout, with the outputs that an oracle gives."""

import json
import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

Array = NDArray[Any]
T = TypeVar("T")
MICROSOFT = "com.microsoft"


class Draw:
    """The random choices of one case."""

    def __init__(self, seed: int) -> None:
        self._choices = random.Random(seed)
        self._values = np.random.default_rng(seed)

    def pick(self, *options: T) -> T:
        return self._choices.choice(options)

    def maybe(self, value: T) -> T | None:
        return self.pick(value, None)

    def size(self, low: int = 1, high: int = 5) -> int:
        return self._choices.randint(low, high)

    def floats(self, *shape: int, low: float = -1, high: float = 1) -> Array:
        return np.asarray(self._values.uniform(low, high, shape), np.float32)

    def integers(self, low: int, high: int, *shape: int, dtype: Any = np.int32) -> Array:  # noqa: ANN401
        return np.asarray(self._values.integers(low, high, shape, endpoint=True), dtype)


@dataclass(frozen=True)
class Case:
    """A node. Inputs after the first are initializers; None omits an input or an attribute."""

    operator: str
    inputs: list[Array | None]
    attributes: dict[str, Any] = field(default_factory=dict)
    outputs: int = 1
    domain: str = ""
    opset: int = 22
    by_reference: bool = False  # Where ONNX Runtime lacks the case or departs from the specification.


def _model(case: Case) -> onnx.ModelProto:
    names = ["" if value is None else f"x{i}" for i, value in enumerate(case.inputs)]
    first, *rest = (numpy_helper.from_array(v, n) for n, v in zip(names, case.inputs, strict=True) if v is not None)
    outputs = [f"y{i}" for i in range(case.outputs)]
    graph = helper.make_graph(
        [helper.make_node(case.operator, names, outputs, domain=case.domain, **case.attributes)],
        case.operator,
        [helper.make_tensor_value_info(first.name, first.data_type, list(first.dims))],
        [helper.make_empty_tensor_value_info(name) for name in outputs],
        rest,
    )
    opsets = [helper.make_opsetid("", case.opset), helper.make_opsetid(MICROSOFT, 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10)


def write_case(folder: Path, case: Case) -> str:
    """Returns why the oracle refused the case, or nothing if it was written."""
    model = _model(case)
    feed: dict[str, Any] = {"x0": case.inputs[0]}
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    onnxruntime.set_default_logger_severity(4)
    try:
        oracle = (
            ReferenceEvaluator(model)
            if case.by_reference
            else onnxruntime.InferenceSession(model.SerializeToString(), options)
        )
        outputs = list(oracle.run(None, feed))
    except Exception as refusal:  # ONNX Runtime's exceptions share no narrower base.
        return repr(refusal)
    data = folder / "test_data_set_0"
    data.mkdir(parents=True, exist_ok=True)
    onnx.save(model, folder / "model.onnx")
    (folder / "data.json").write_text(json.dumps({"rtol": 1e-4, "atol": 2e-5}))
    onnx.save_tensor(numpy_helper.from_array(feed["x0"], "x0"), data / "input_0.pb")
    for i, output in enumerate(outputs):
        onnx.save_tensor(numpy_helper.from_array(np.asarray(output), f"y{i}"), data / f"output_{i}.pb")
    return ""
