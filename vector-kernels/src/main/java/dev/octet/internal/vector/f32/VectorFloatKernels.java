package dev.octet.internal.vector.f32;

import dev.octet.internal.kernel.f32.FloatKernels;

/** The float32 kernels on the Vector API. */
public final class VectorFloatKernels implements FloatKernels {}
