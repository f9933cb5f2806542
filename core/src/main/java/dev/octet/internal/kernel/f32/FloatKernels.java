package dev.octet.internal.kernel.f32;

/** The inner loops of float32 operators: primitive arrays and offsets, one call a tile. */
public interface FloatKernels {}
