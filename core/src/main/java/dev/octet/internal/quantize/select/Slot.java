package dev.octet.internal.quantize.select;

import dev.octet.DataType;

/** A tensor in one quantized type. Nodes that want it in another type get a second slot. */
public record Slot(String tensor, DataType type) {}
