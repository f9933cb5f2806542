package dev.octet.internal.kernel.int8;

/** The integer kernels in plain Java. */
public final class PortableInt8Kernels implements Int8Kernels {}
