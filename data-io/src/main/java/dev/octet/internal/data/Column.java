package dev.octet.internal.data;

import dev.octet.TensorInfo;

/** The array that a file gives for one input. */
record Column(TensorInfo input, StoredArray array) {}
