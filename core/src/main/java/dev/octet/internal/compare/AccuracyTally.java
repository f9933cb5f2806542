package dev.octet.internal.compare;

import dev.octet.Model;
import dev.octet.OctetException;
import dev.octet.internal.tensor.NdArray;

/** Counts how many of a model's top-1 predictions equal the labels, which come in sample order. */
public final class AccuracyTally {
  private final long[] labels;

  /** A fixed batch, whose last may be filled up with repeats that have no labels. */
  private final long batch;

  private int seen;
  private int right;

  public AccuracyTally(long[] labels, Model model) {
    long[] shape = model.inputs().isEmpty() ? new long[0] : model.inputs().get(0).shape();
    batch = shape.length == 0 ? 1 : Math.max(shape[0], 1);
    this.labels = labels;
  }

  public void add(NdArray output) {
    int classes = Predictions.classes(output);
    if (classes == 1 && output.type().isFloat()) {
      throw new OctetException(
          "labels need a first output with a score for each class, but it is " + output);
    }
    for (int predicted : classes == 1 ? output.toIntArray() : Predictions.top1(output)) {
      if (seen < labels.length) {
        if (classes > 1 && (labels[seen] < 0 || labels[seen] >= classes)) {
          throw new OctetException(
              "the label %s is not one of the model's classes, 0 to %s"
                  .formatted(labels[seen], classes - 1));
        }
        right += labels[seen] == predicted ? 1 : 0;
      }
      seen++;
    }
  }

  public double accuracy() {
    if (labels.length == 0 || seen < labels.length || seen - labels.length >= batch) {
      throw new OctetException(
          "there are %s labels for %s predictions; give one label for each, in the samples' order"
              .formatted(labels.length, seen));
    }
    return (double) right / labels.length;
  }
}
