package dev.octet.internal.op.reduce;

import dev.octet.internal.op.Walk;
import dev.octet.internal.tensor.Shape;

/**
 * The groups of a tensor's elements that each reduce to one result.
 *
 * @param starts leads to the first element of each group
 * @param members leads from there to all its elements, in row-major order
 */
record Groups(Walk starts, Walk members) {
  static Groups of(Shape input, boolean[] reduced) {
    int[] kept = input.sizes();
    int[] summed = input.sizes();
    for (int axis = 0; axis < reduced.length; axis++) {
      (reduced[axis] ? kept : summed)[axis] = 1;
    }
    int[] strides = input.strides();
    return new Groups(new Walk(kept, strides, strides), new Walk(summed, strides, strides));
  }

  int size() {
    return members.count();
  }

  /** Returns the length of the stretches of a group whose elements are evenly spaced. */
  int run() {
    return members.runLength();
  }

  int step() {
    return members.stepA();
  }

  /** Returns where a group's member lies. */
  int at(int start, int member) {
    return start + members.offsetA(member);
  }
}
