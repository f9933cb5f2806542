package dev.octet.internal.vector.int8;

import dev.octet.internal.kernel.int8.Int8Kernels;

/** The integer kernels on the Vector API. */
public final class VectorInt8Kernels implements Int8Kernels {}
