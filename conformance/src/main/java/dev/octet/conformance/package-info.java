/**
 * Compares Octet with the real ONNX Runtime, on your own models or on generated ones. Start at
 * {@link dev.octet.conformance.Conformance}.
 */
package dev.octet.conformance;
