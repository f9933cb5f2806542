package dev.octet.internal.data;

import dev.octet.OctetException;
import dev.octet.internal.file.FileErrors;
import dev.octet.internal.tensor.Budget;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * How one entry is cut into pieces, and how many of those make the inputs of a run.
 *
 * @param batch above 1 only for a model with a fixed batch, whose pieces are single rows
 */
record Cut(Entry entry, List<Part> parts, int pieces, int batch, int samplesPerPiece) {
  /**
   * One input's share.
   *
   * @param shape the array's shape with any missing axes added
   * @param varies whether each piece has its own slice, rather than all the whole array
   */
  record Part(InputFit fit, StoredArray array, long[] shape, boolean varies) {
    long rows() {
      return shape.length == 0 ? 1 : shape[0];
    }

    /** A vector is one sample, and so is an image for an input that has only its three axes. */
    boolean mayBeBatched() {
      return shape.length > (array instanceof ImageArray ? 3 : 1);
    }

    boolean fitsWhole() {
      return fit.takes(shape);
    }

    boolean isStack() {
      return !fitsWhole() && fit.isStack(shape);
    }

    /** Gives what was read the axes and the type that the input has. */
    NdArray adapt(NdArray read) {
      long[] wanted = shape;
      if (varies) {
        long[] slice = Extents.withoutFirst(shape);
        wanted = isStack() ? slice : Extents.insert(slice, 0, 1);
      }
      boolean known = Arrays.stream(wanted).allMatch(extent -> extent >= 0);
      NdArray shaped = known ? read.reshape(Shape.checked(wanted)) : read;
      fit.checkSample(shaped);
      return fit.convert(shaped);
    }
  }

  static Cut of(Entry entry, Cutting cutting) {
    List<Part> parts = entry.columns().stream().map(Cut::part).toList();
    Optional<Part> stack = parts.stream().filter(Part::isStack).findFirst();
    if (stack.isPresent()) {
      return along(entry, parts, stack.get(), 1);
    }
    Optional<Part> misfit = parts.stream().filter(part -> !part.fitsWhole()).findFirst();
    if (misfit.isPresent()) {
      return along(entry, parts, misfit.get(), misfit.get().fit().fixedBatch());
    }
    Optional<Part> batched = parts.stream().filter(Part::mayBeBatched).findFirst();
    if (batched.isEmpty()) {
      return new Cut(entry, parts, 1, 1, 1);
    }
    Part lead = batched.get();
    long fixed = lead.fit().fixedBatch();
    if (fixed > 1
        && entry.listed()
        && parts.stream().allMatch(p -> p.fit().fixedBatch() == fixed)) {
      // Other files of the folder may hold less than a batch, and the samples must stay in order.
      return along(entry, parts, lead, fixed);
    }
    if (cutting == Cutting.SAMPLES && !entry.listed() && fixed < 0 && areRows(parts, lead.rows())) {
      return along(entry, parts, lead, 1);
    }
    return new Cut(entry, parts, 1, 1, count(lead));
  }

  long samples() {
    return (long) pieces * samplesPerPiece;
  }

  private static Part part(Column column) {
    InputFit fit = new InputFit(column.input());
    long[] stored = column.array().shape();
    long[] shape = FileErrors.at(column.array().place(), () -> fit.complete(stored));
    return new Part(fit, column.array(), shape, false);
  }

  /** Returns whether each input has a row for each sample or surely has no batch axis at all. */
  private static boolean areRows(List<Part> parts, long rows) {
    return parts.stream()
        .allMatch(
            part ->
                part.shape().length == 0
                    || (part.fit().isStatic() && part.rows() != rows)
                    || (part.fit().fixedBatch() < 0 && part.rows() == rows));
  }

  /** Cuts the leading part, and with it every other that has as many rows. */
  private static Cut along(Entry entry, List<Part> parts, Part lead, long batch) {
    List<Part> decided = new ArrayList<>();
    for (Part part : parts) {
      long fixed = part.fit().fixedBatch();
      boolean sliceable =
          part.isStack() || (part.shape().length > 0 && (fixed < 0 || fixed == batch));
      boolean varies = sliceable && part.rows() == lead.rows();
      if (batch < 1 || batch > Budget.MAX_ELEMENTS || (!varies && !part.fitsWhole())) {
        throw (sliceable && batch > 0 && part.rows() != lead.rows()
                ? unequal(part, lead)
                : part.fit().mismatch(part.shape()))
            .at(part.array().place());
      }
      if (!varies && sliceable && part.rows() > 1) {
        throw unequal(part, lead).at(part.array().place());
      }
      decided.add(new Part(part.fit(), part.array(), part.shape(), varies));
    }
    return new Cut(entry, decided, count(lead), (int) batch, 1);
  }

  private static OctetException unequal(Part part, Part lead) {
    return new OctetException(
        "this has %s samples, but the input '%s' is given %s"
            .formatted(part.rows(), lead.fit().name(), lead.rows()));
  }

  private static int count(Part lead) {
    if (lead.rows() > Budget.MAX_ELEMENTS) {
      throw new OctetException(OctetException.Kind.LIMIT, "the number of samples is too large")
          .at(lead.array().place());
    }
    boolean hollow = Arrays.stream(lead.shape()).skip(1).anyMatch(extent -> extent == 0);
    // Rows without elements take no room, so a tiny file could claim billions of them.
    if (hollow && lead.rows() > Short.MAX_VALUE) {
      throw new OctetException("its samples are empty").at(lead.array().place());
    }
    return (int) lead.rows();
  }
}
