/** Samples, labels and tensors in the files that people have: NumPy, images and text. */
package dev.octet.data;
