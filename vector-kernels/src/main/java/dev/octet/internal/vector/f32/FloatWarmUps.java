package dev.octet.internal.vector.f32;

import static dev.octet.internal.vector.Species.LANES;

import dev.octet.internal.kernel.micro.FloatTiles;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelGroup;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import java.util.List;

/**
 * The warm-ups of the float kernels that are not generated. They share buffers, so one thread runs
 * them.
 */
public final class FloatWarmUps {
  private final float[] x;
  private final float[] y;
  private final int[] rows = new int[9];

  public FloatWarmUps(SampleOperands operands) {
    x = operands.floats;
    y = new float[FloatTiles.LEFT_PITCH];
  }

  public List<KernelWarmUp> of(KernelGroup use) {
    return switch (use) {
      case FLOAT_GEMM -> epilogue();

      case FLOAT_WINDOWS -> windows();
      case SOFTMAX -> softmax();
      case NORMALIZATION -> normalization();
      case RANGES -> ranges();
      case SQUASHING -> squashing();
      case ONE_QUERY -> oneQuery();
      case ROTATION -> rotation();
      default -> List.of();
    };
  }

  private List<KernelWarmUp> epilogue() {
    return List.of(
        new KernelWarmUp(
            "clamp",
            trips -> {
              for (int n : trips) {
                RowLoops.clamp(x, 0, 0, 0, 1, y, 0, 0, n * LANES);
              }
            }),
        new KernelWarmUp(
            "clamp a sum",
            trips -> {
              for (int n : trips) {
                RowLoops.clampSum(x, 0, 0, x, 0, 0, 1, y, 0, 0, n * LANES);
              }
            }),
        new KernelWarmUp(
            "rectify",
            trips -> {
              for (int n : trips) {
                RowLoops.rectify(x, 0, 0, x, 0, -1, 1, y, 0, 0, n * LANES);
              }
            }),
        new KernelWarmUp(
            "dot products",
            trips -> {
              for (int n : trips) {
                DotLoops.fourRows(x, 0, 0, x, 0, n, y);
              }
            }),
        new KernelWarmUp(
            "scale",
            trips -> {
              for (int n : trips) {
                RowLoops.scale(x, 0, 1, 0, y, 0, n * LANES);
              }
            }),
        new KernelWarmUp(
            "add rows",
            trips -> {
              for (int n : trips) {
                RowLoops.add(x, 0, x, 0, y, 0, n * LANES);
              }
            }));
  }

  private List<KernelWarmUp> windows() {
    return List.of(
        new KernelWarmUp(
            "every other",
            trips -> {
              for (int n : trips) {
                WindowLoops.takeEveryOther(x, 0, 0, y, 0, 0, 2 * LANES, n);
              }
            }),
        new KernelWarmUp(
            "nine rows",
            trips -> {
              for (int n : trips) {
                WindowLoops.sumNineRows(x, 0, x, rows, 0, 0, 1, y, 0, 0, n * LANES);
              }
            }),
        new KernelWarmUp(
            "four rows",
            trips -> {
              for (int n : trips) {
                WindowLoops.addFourRows(x, 0, x, 0, rows, 0, y, 0, n * LANES);
              }
            }),
        new KernelWarmUp(
            "two rows",
            trips -> {
              for (int n : trips) {
                WindowLoops.addTwoRows(x, 0, x, 0, rows, 0, y, 0, n * LANES);
              }
            }),
        new KernelWarmUp(
            "one row",
            trips -> {
              for (int n : trips) {
                WindowLoops.addRow(1, x, 0, y, 0, n * LANES);
              }
            }),
        new KernelWarmUp(
            "greater row",
            trips -> {
              for (int n : trips) {
                WindowLoops.maxRow(x, 0, y, 0, n * LANES);
              }
            }));
  }

  private List<KernelWarmUp> softmax() {
    return List.of(
        new KernelWarmUp(
            "exp",
            trips -> {
              for (int n : trips) {
                VectorFunctions.exponentials(x, 0, 0, -1, 0, y, 0, n * LANES);
              }
            }),
        new KernelWarmUp(
            "greatest",
            trips -> {
              for (int n : trips) {
                RowLoops.max(x, 0, n * LANES);
              }
            }),
        new KernelWarmUp(
            "sum by lanes",
            trips -> {
              for (int n : trips) {
                RowLoops.sumEvery(x, 0, n, LANES, y, 0);
              }
            }));
  }

  private List<KernelWarmUp> normalization() {
    return List.of(
        new KernelWarmUp(
            "moments",
            trips -> {
              for (int n : trips) {
                RowLoops.runningMoments(x, n, 0, y);
              }
            }),
        new KernelWarmUp(
            "normalize",
            trips -> {
              for (int n : trips) {
                RowLoops.normalize(x, 0, 0, 1, x, 0, y, 0, n * LANES);
              }
            }));
  }

  private List<KernelWarmUp> rotation() {
    return List.of(
        new KernelWarmUp(
            "rotate",
            trips -> {
              for (int n : trips) {
                RowLoops.rotate(x, 0, x, x, 0, 0, y, 0, 0, n * LANES);
              }
            }));
  }

  private List<KernelWarmUp> oneQuery() {
    return List.of(
        new KernelWarmUp(
            "chains by lanes",
            trips -> {
              for (int n : trips) {
                DotLoops.chain(x, 0, x, 0, LANES, n * n, y, 0);
              }
            }),
        new KernelWarmUp(
            "weigh rows",
            trips -> {
              for (int n : trips) {
                RowLoops.weighRows(x, 0, x, 0, LANES, n * n, y, 0, (n - 2) * 3 * LANES);
              }
            }));
  }

  private List<KernelWarmUp> ranges() {
    return List.of(
        new KernelWarmUp(
            "range",
            trips -> {
              for (int n : trips) {
                RowLoops.range(x, 0, n * LANES);
              }
            }));
  }

  private List<KernelWarmUp> squashing() {
    return List.of(
        new KernelWarmUp(
            "multiply rows",
            trips -> {
              for (int n : trips) {
                RowLoops.multiply(x, 0, x, 0, y, 0, n * LANES);
              }
            }));
  }
}
