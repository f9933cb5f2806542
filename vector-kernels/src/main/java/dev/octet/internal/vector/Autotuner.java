package dev.octet.internal.vector;

import static dev.octet.internal.vector.Species.LANES;

import dev.octet.internal.kernel.int8.Int8GemmKernels;
import dev.octet.internal.kernel.int8.PackedDoubleKernels;
import dev.octet.internal.kernel.int8.Strip;
import dev.octet.internal.kernel.int8.WeightUnit;
import dev.octet.internal.kernel.micro.AlignedBuffer;
import dev.octet.internal.kernel.micro.Cost;
import dev.octet.internal.kernel.micro.FloatTiles;
import dev.octet.internal.kernel.micro.GemmKernel;
import dev.octet.internal.kernel.micro.GemmKernel.Family;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Times compiled kernels on zeros in the first cache, for a few milliseconds in all. They take
 * turns, and each counts at its quickest, since noise only ever adds time.
 */
final class Autotuner {
  private static final int ROUNDS = 40;
  private static final int DEPTH = 64;
  private static final int ROWS = FloatTiles.WHOLE_ROWS;

  /** The vectors in one call of a loop, which then outweigh the call. */
  private static final int RUN = 256;

  private static final int SHORT_BLOCK = 4;

  private final VectorMicroKernels kernels;
  private final AlignedBuffer<float[]> floats = AlignedBuffer.ofFloats();
  private final AlignedBuffer<double[]> doubles = AlignedBuffer.ofDoubles();
  private final AlignedBuffer<int[]> ints = AlignedBuffer.ofInts();

  /** A call, and the units of work that it does. */
  private record Timed(Runnable call, int units) {}

  Autotuner(VectorMicroKernels kernels) {
    this.kernels = kernels;
  }

  /** Finds out whether a family's tall kernel kept its accumulators in registers. */
  void checkSpills(Family family) {
    if (!kernels.has32Registers()) {
      GemmKernel[] both = kernels.kernels(family, 2);
      double[] nanos =
          race(
              List.of(
                  steps(family, both[0], 2 * DEPTH),
                  steps(family, both[both.length - 1], 2 * DEPTH)));
      kernels.tuning().setHeights(family, nanos[0], nanos[1]);
    }
  }

  void measureCosts(Int8GemmKernels gemm) {
    checkSpills(Family.DOUBLES);
    double[] nanos = race(Arrays.stream(Cost.values()).map(cost -> timed(cost, gemm)).toList());
    int flush = Cost.INT16_FLUSH.ordinal();
    nanos[flush] = Math.max(0, nanos[flush] - nanos[Cost.INT16_STEP.ordinal()]) * SHORT_BLOCK;
    kernels.tuning().setCosts(cost -> nanos[cost.ordinal()]);
  }

  private Timed timed(Cost cost, Int8GemmKernels gemm) {
    byte[] bytes = new byte[4 * RUN * LANES];
    int[] zeros = new int[RUN];
    Strip strip = new Strip(bytes, new short[4 * LANES], zeros, zeros);
    float[] floatRun = reserve(floats).array();
    double[] doubleRun = reserve(doubles).array();
    int[] intRun = reserve(ints).array();
    PackedDoubleKernels packed = gemm.doubles();
    return switch (cost) {
      case FLOAT_STEP -> steps(Family.FLOATS, usual(Family.FLOATS), DEPTH);
      case FLOAT_ROW ->
          new Timed(
              () ->
                  kernels
                      .copy(true, 2)
                      .run(
                          bytes,
                          0,
                          0,
                          2 * LANES,
                          -1,
                          0,
                          1,
                          RUN / 2,
                          floatRun,
                          floats.origin(),
                          0,
                          2 * LANES),
              RUN);
      case FLOAT_PANEL ->
          new Timed(() -> gemm.floatPanel(strip, 0, 0, RUN, floatRun, floats.origin(), LANES), RUN);
      case INT16_STEP -> steps(Family.INT16, usual(Family.INT16), DEPTH);
      case INT16_FLUSH -> steps(Family.INT16, shortest(Family.INT16), SHORT_BLOCK);
      case INT16_ROW ->
          new Timed(
              () -> gemm.int16Row(bytes, 0, RUN * LANES, -1, 0, intRun, ints.origin(), zeros), RUN);
      case INT16_PANEL ->
          new Timed(() -> gemm.int16Panel(strip, 0, 0, RUN / 2, intRun, ints.origin()), RUN);
      case DOUBLE_STEP -> steps(Family.DOUBLES, usual(Family.DOUBLES), 2 * DEPTH);
      case DOUBLE_FLUSH ->
          new Timed(
              () ->
                  packed.unpack(
                      doubleRun,
                      doubles.origin(),
                      LANES,
                      RUN / 4,
                      intRun,
                      ints.origin(),
                      3 * LANES,
                      -1),
              RUN / 4);
      case DOUBLE_ROW ->
          new Timed(
              () ->
                  packed.widenDense(bytes, 0, RUN / 2 * LANES, -1, 0, doubleRun, doubles.origin()),
              RUN / 2);
      case DOUBLE_PANEL -> {
        WeightUnit unit = new WeightUnit(bytes, bytes, bytes, zeros, zeros);
        yield new Timed(() -> packed.pack(unit, 0, RUN, doubleRun, doubles.origin(), zeros), RUN);
      }
      case SPARSE_STEP -> {
        int units =
            Math.min(
                2 * PackedDoubleKernels.SPARSE_UNITS, PackedDoubleKernels.SPARSE_PITCH / LANES);
        long[] runs = new long[2 * ROWS];
        // The sums lie beyond the panel, so that no load waits for a store.
        int sumAt = doubles.origin() + Long.SIZE * PackedDoubleKernels.SPARSE_PITCH;
        Arrays.setAll(runs, i -> i % 2 == 0 ? -1L : sumAt);
        yield new Timed(
            () ->
                packed.multiplySparse(
                    doubleRun, runs, ROWS, doubleRun, doubles.origin(), units, doubleRun, sumAt),
            ROWS * Long.SIZE * units);
      }
    };
  }

  private GemmKernel shortest(Family family) {
    GemmKernel[] all = kernels.kernels(family, 2);
    return all[all.length - 1];
  }

  private GemmKernel usual(Family family) {
    GemmKernel[] widest =
        kernels.kernels(family, family == Family.INT16 ? 2 : kernels.panelVectors());
    return widest[
        family != Family.INT16 && kernels.tuning().spills(family) ? widest.length - 1 : 0];
  }

  /** Runs a kernel along K, in blocks of the given depth if it has blocks. */
  private Timed steps(Family family, GemmKernel kernel, int block) {
    AlignedBuffer<?> buffer =
        reserve(family == Family.DOUBLES ? doubles : family == Family.INT16 ? ints : floats);
    int repeats =
        switch (family) {
          case INT16 -> 4 * DEPTH / block;
          case DOUBLES -> 1;
          default -> ROWS / kernel.rows;
        };
    return new Timed(
        call(kernel, buffer, block, repeats),
        repeats * block * kernel.rows * kernel.vectors / (family == Family.DOUBLES ? 2 : 1));
  }

  private static Runnable call(GemmKernel kernel, AlignedBuffer<?> buffer, int depth, int repeats) {
    Object array = buffer.array();
    int origin = buffer.origin();
    // The sums lie beyond both operands, so that no load waits for a store.
    int sumAt = origin + (ROWS + 1) * FloatTiles.LEFT_PITCH;
    return () ->
        kernel.run(
            array, 0, FloatTiles.BY_ROWS, 0, array, origin, depth, repeats, array, sumAt, false, 1);
  }

  private <T extends AlignedBuffer<?>> T reserve(T buffer) {
    if (Array.getLength(buffer.array()) == 0) {
      buffer.reserve(kernels, 2 * ROWS * FloatTiles.LEFT_PITCH, Integer.MAX_VALUE);
    }
    return buffer;
  }

  /** This code is barely compiled, so an empty call is timed too, and taken off the others. */
  private double[] race(List<Timed> wanted) {
    List<Timed> all = new ArrayList<>(wanted);
    all.add(new Timed(call(usual(Family.FLOATS), floats, 0, 0), 1));
    double[] least = new double[all.size()];
    Arrays.fill(least, Double.POSITIVE_INFINITY);
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < least.length; i++) {
        Runnable call = all.get(i).call;
        call.run();
        // That call filled the cache, and four outweigh the clock.
        long start = System.nanoTime();
        call.run();
        call.run();
        call.run();
        call.run();
        least[i] = Math.min(least[i], (System.nanoTime() - start) / 4.0);
      }
    }
    double[] nanos = new double[wanted.size()];
    double empty = least[nanos.length];
    Arrays.setAll(nanos, i -> Math.max(least[i] - empty, least[i] / 2) / all.get(i).units);
    return nanos;
  }
}
