package dev.octet.internal.kernel.f32;

/** The float32 kernels in plain Java. */
public final class PortableFloatKernels implements FloatKernels {}
