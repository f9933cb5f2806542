/** Reads and writes ONNX files. */
package dev.octet.onnx;
