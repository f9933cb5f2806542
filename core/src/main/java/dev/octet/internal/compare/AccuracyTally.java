package dev.octet.internal.compare;

import dev.octet.OctetException;
import dev.octet.internal.tensor.NdArray;

/** Counts how many of a model's top-1 predictions equal the labels, which come in sample order. */
public final class AccuracyTally {
  private final long[] labels;
  private int seen;
  private int right;

  public AccuracyTally(long[] labels) {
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
    if (seen != labels.length) {
      throw new OctetException(
          "there are %s labels for %s predictions; give one label for each, in the samples' order"
              .formatted(labels.length, seen));
    }
    return (double) right / seen;
  }
}
