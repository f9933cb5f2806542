package dev.octet.internal.kernel.int8;

/** The inner loops of integer operators: primitive arrays and offsets, one call a tile. */
public interface Int8Kernels {}
