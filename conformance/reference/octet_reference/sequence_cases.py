"""Random cases of the recurrent, attention and embedding operators."""

import numpy as np

from octet_reference.cases import MICROSOFT, Array, Case, Draw

ACTIVATIONS = ("Sigmoid", "Tanh", "Softsign", "HardSigmoid", "LeakyRelu", "ScaledTanh", "Affine", "Elu", "Relu")


def _recurrent(d: Draw, operator: str) -> Case:
    gates, functions = {"RNN": (1, 1), "GRU": (3, 2), "LSTM": (4, 3)}[operator]
    direction = d.pick("forward", "reverse", "bidirectional")
    ways, steps, batch, width, size = 1 + (direction == "bidirectional"), d.size(), d.size(), d.size(), d.size(1, 20)
    weights = [d.floats(ways, gates * size, n) / 2 for n in (width, size)]
    inputs = [d.floats(steps, batch, width), *weights, d.maybe(d.floats(ways, 2 * gates * size))]
    inputs += [d.maybe(d.integers(1, steps, batch)), d.maybe(d.floats(ways, batch, size))]
    attributes = {"hidden_size": size, "direction": direction, "clip": d.maybe(0.8)}
    if d.pick(True, False):
        parameters = [0.3] * (functions * ways)
        names = [d.pick(*ACTIVATIONS) for _ in parameters]
        attributes |= {"activations": names, "activation_alpha": parameters, "activation_beta": parameters}
    if operator == "GRU":
        attributes["linear_before_reset"] = d.pick(0, 1)
    if operator == "LSTM":
        attributes["input_forget"] = d.pick(0, 1)
        inputs += [d.maybe(d.floats(ways, batch, size)), d.maybe(d.floats(ways, 3 * size))]
    return Case(operator, inputs, attributes, outputs=2 + (operator == "LSTM"))


def recurrent(d: Draw) -> Case:
    return _recurrent(d, d.pick("RNN", "GRU", "LSTM"))


def _bytes(d: Draw, shape: list[int], scales: list[int], signed: bool) -> list[Array]:
    """Weights of seven bits, which no CPU saturates on, with their scales and zero points."""
    dtype, middle = (np.int8, 0) if signed else (np.uint8, 128)
    values = d.integers(middle - 63, middle + 63, *shape, dtype=dtype)
    return [values, d.floats(*scales, low=0.002, high=0.01), np.full(scales, middle, dtype)]


def dynamic_quantize_lstm(d: Draw) -> Case:
    plain = _recurrent(d, "LSTM")
    ways, gates, width = np.asarray(plain.inputs[1]).shape
    scales, signed = d.pick([ways], [ways, gates]), d.pick(True, False)
    w, r = (_bytes(d, [ways, depth, gates], scales, signed) for depth in (width, gates // 4))
    inputs = [plain.inputs[0], w[0], r[0], *plain.inputs[3:], *w[1:], *r[1:]]
    return Case("DynamicQuantizeLSTM", inputs, plain.attributes, 3, MICROSOFT)


def attention(d: Draw) -> Case:
    batch, heads, length, keys, past = d.size(1, 3), d.size(1, 2), d.size(2), d.size(5, 7), d.pick(0, 0, 3)
    inputs: list[Array | None] = [
        d.floats(batch, 2 * heads, length, 4),
        *(d.floats(batch, heads, keys, n) for n in (4, 6)),
    ]
    mask = d.floats(*d.pick([], [2 * heads], [batch, 1]), length, past + keys)
    inputs.append(d.pick(None, mask, mask > -0.5))
    attributes = {"is_causal": d.pick(0, 1), "scale": d.maybe(0.3), "softcap": d.maybe(0.7)}
    if past:
        inputs += [d.floats(batch, heads, past, n) for n in (4, 6)]
        return Case("Attention", inputs, attributes, outputs=3, opset=24)
    valid = d.maybe(d.integers(length, keys, batch, dtype=np.int64))
    return Case("Attention", [*inputs, None, None, valid], attributes, opset=24)


def _padding_mask(d: Draw, batch: int, length: int, total: int) -> Array | None:
    ends = d.integers(1, total, batch)
    kept = d.integers(0, 1, batch, length, total)
    kept[..., 0] = 1
    return d.pick(None, ends, kept[:, 0], kept)


def self_attention(d: Draw) -> Case:
    batch, length, past = d.size(1, 3), d.size(2), d.pick(0, 2)
    widths = [8, 8, 8 if past else d.pick(8, 6)]
    inputs = [d.floats(batch, length, 5), d.floats(5, sum(widths)), d.floats(sum(widths))]
    mask = _padding_mask(d, batch, length, past + length)
    bias = d.maybe(d.floats(d.pick(1, batch), d.pick(1, 2), length, length))
    optional = [mask, d.floats(2, batch, 2, past, 4)] if past else [mask, None, bias]
    attributes = {"num_heads": 2, "unidirectional": d.pick(0, 1), "scale": d.maybe(0.3), "qkv_hidden_sizes": widths}
    return Case("Attention", [*inputs, *optional], attributes, 1 + (past > 0), MICROSOFT)


def quantized_attention(d: Draw) -> Case:
    batch, length, past = d.size(1, 3), d.size(2), d.pick(0, 2)
    weights, scale, zero = _bytes(d, [5, 24], d.pick([], [24]), d.pick(True, False))
    inputs = [d.integers(0, 255, batch, length, 5, dtype=np.uint8), weights, d.floats(24), np.array(0.01, np.float32)]
    mask = _padding_mask(d, batch, length, past + length)
    rest = [scale, mask, np.array(120, np.uint8), zero, d.floats(2, batch, 2, past, 4) if past else None]
    attributes = {"num_heads": 2, "unidirectional": d.pick(0, 1)}
    return Case("QAttention", [*inputs, *rest], attributes, 1 + (past > 0), MICROSOFT)


def multi_head_attention(d: Draw) -> Case:
    batch, length, past = d.size(1, 3), d.size(2), d.pick(0, 2)
    inputs = [*(d.floats(batch, length, 8) for _ in range(3)), d.maybe(d.floats(24))]
    masks = [_padding_mask(d, batch, length, past + length), d.maybe(d.floats(1, 2, length, past + length))]
    cache = [d.floats(batch, 2, past, 4) for _ in range(past)]
    attributes = {"num_heads": 2, "unidirectional": d.pick(0, 1)}
    return Case("MultiHeadAttention", [*inputs, *masks, *cache], attributes, 1 + len(cache), MICROSOFT)


def group_query_attention(d: Draw) -> Case:
    batch, length, past = d.pick((2, 4, 0), (2, 1, 5), (1, 3, 4))
    total, rotary = past + length, d.pick(0, 1)
    separate: list[Array | None] = [d.floats(batch, length, n * 16) for n in (4, 2, 2)]
    inputs = d.pick(separate, [d.floats(batch, length, 8 * 16), None, None])
    inputs += [d.floats(batch, 2, past, 16) if past else None for _ in range(2)]
    inputs += [np.full(batch, total - 1, np.int32), np.array(total, np.int32)]
    inputs += [d.floats(12, 8) for _ in range(2 * rotary)]
    attributes = {"num_heads": 4, "kv_num_heads": 2, "do_rotary": rotary, "rotary_interleaved": d.pick(0, 1)}
    optional = {"local_window_size": d.maybe(2), "softcap": d.maybe(0.7)}
    return Case("GroupQueryAttention", inputs, {**attributes, **optional}, 3, MICROSOFT)


def rotary_embedding(d: Draw) -> Case:
    turning = d.pick(0, 4)
    x = d.pick(d.floats(2, 3, 16), d.floats(2, 2, 3, 8))
    positions = d.pick(np.array([2]), d.integers(0, 8, 2, 3, dtype=np.int64))
    tables = [d.floats(9, (turning or 8) // 2) for _ in range(2)]
    attributes = {"interleaved": d.pick(0, 1), "rotary_embedding_dim": turning, "num_heads": 2 if turning else None}
    return Case("RotaryEmbedding", [x, positions, *tables], attributes, domain=MICROSOFT)


def embed_layer_normalization(d: Draw) -> Case:
    ids, segments, mask = d.integers(0, 8, 2, 4), d.maybe(d.integers(0, 1, 2, 4)), d.maybe(np.tri(2, 4, 1, np.int32))
    shapes = [[9, 6], [5, 6], None if segments is None else [2, 6], [6], [6]]
    if d.pick(True, False):
        tables = [None if shape is None else d.floats(*shape) for shape in shapes]
        rest = [mask, d.maybe(d.integers(0, 4, d.size(1, 2), 4))]
        return Case("EmbedLayerNormalization", [ids, segments, *tables, *rest], {}, 3, MICROSOFT)
    values = [None if shape is None else d.integers(0, 255, *shape, dtype=np.uint8) for shape in shapes]
    scales = [None if shape is None else d.floats(low=0.002, high=0.01) for shape in shapes]
    zeros = [None if shape is None else d.integers(100, 150, dtype=np.uint8) for shape in shapes]
    return Case("QEmbedLayerNormalization", [ids, segments, *values, mask, *scales, *zeros], {}, 2, MICROSOFT)


def gather_block_quantized(d: Draw) -> Case:
    bits, blocks = d.pick(4, 8), d.size(1, 3)
    table = d.integers(0, 255, 5, blocks * 2 * bits, dtype=np.uint8)
    zeros = d.maybe(d.integers(0, 255, 5, (blocks * bits + 7) // 8, dtype=np.uint8))
    inputs = [table, d.integers(-5, 4, 2, 3, dtype=np.int64), d.floats(5, blocks), zeros]
    return Case("GatherBlockQuantized", inputs, {"bits": bits, "block_size": 16}, domain=MICROSOFT)


FAMILIES = [recurrent, dynamic_quantize_lstm, attention, self_attention, quantized_attention, multi_head_attention]
FAMILIES += [group_query_attention, rotary_embedding, embed_layer_normalization, gather_block_quantized]
