package dev.octet.internal.vector.f32;

import static dev.octet.internal.kernel.f32.ProductKernels.LEFT_STRIDE;
import static dev.octet.internal.kernel.f32.ProductKernels.MAX_STRIP_ROWS;
import static dev.octet.internal.vector.f32.FloatLanes.LANES;

import dev.octet.internal.kernel.Drill;
import dev.octet.internal.kernel.Drill.Use;
import dev.octet.internal.kernel.Trial;
import java.util.ArrayList;
import java.util.List;

/** A drill for each float kernel. They share buffers, so one thread runs them. */
public final class FloatDrills {
  private final float[] x = new float[MAX_STRIP_ROWS * LEFT_STRIDE];
  private final float[] y = new float[x.length];
  private final int[] rows = new int[9];

  private final boolean has32Registers;

  private final Trial trial;

  public FloatDrills(boolean has32Registers, Trial trial) {
    this.trial = trial;
    this.has32Registers = has32Registers;
  }

  public List<Drill> of(Use use) {
    return switch (use) {
      case FLOAT_PRODUCTS -> products();
      case TALL_FLOAT_TILE -> tallTile();
      case FLOAT_WINDOWS -> windows();
      case ERF -> erf();
      case SOFTMAX -> softmax();
      case NORMALIZATION -> normalization();
      case RANGES -> ranges();
      case SQUASHING -> squashing();
      default -> List.of();
    };
  }

  private List<Drill> products() {
    List<Drill> drills =
        new ArrayList<>(
            List.of(
                new Drill(
                    "tile",
                    trips -> {
                      for (int n : trips) {
                        Tile4x2.multiply(x, 0, 5 * n, x, 0, 1, x, 0, y, 0);
                      }
                    }),
                new Drill(
                    "thin tile",
                    trips -> {
                      for (int n : trips) {
                        Tile8x1.multiply(x, 0, n, x, 0, 1, x, 0, y, 0);
                      }
                    }),
                new Drill(
                    "pack",
                    trips -> {
                      for (int n : trips) {
                        VectorProducts.deal(x, 0, y, 0, 0, n * VectorProducts.WIDTH);
                      }
                    }),
                new Drill(
                    "clamp",
                    trips -> {
                      for (int n : trips) {
                        RowLoops.clamp(x, 0, 0, 0, 1, y, 0, 0, n * LANES);
                      }
                    }),
                new Drill(
                    "clamp a sum",
                    trips -> {
                      for (int n : trips) {
                        RowLoops.clampSum(x, 0, 0, x, 0, 0, 1, y, 0, 0, n * LANES);
                      }
                    }),
                new Drill(
                    "add rows",
                    trips -> {
                      for (int n : trips) {
                        RowLoops.add(x, 0, x, 0, y, 0, n * LANES);
                      }
                    })));
    if (has32Registers) {
      drills.add(
          new Drill(
              "tile of eight rows",
              trips -> {
                for (int n : trips) {
                  Tile8x2.multiply(x, 0, n, x, 0, y, 0);
                }
              }));
      drills.add(
          new Drill(
              "add chains",
              trips -> {
                for (int n : trips) {
                  Tile8x2.addChains(0, n, 1, x, 0, y, 0);
                }
              }));
    }
    return drills;
  }

  private List<Drill> tallTile() {
    if (has32Registers) {
      return List.of();
    }
    return List.of(
        new Drill(
            "tile of six rows",
            trips -> {
              for (int n : trips) {
                Tile6x2.multiply(x, 0, 5 * n, x, 0, 1, x, 0, y, 0);
              }
            },
            () ->
                trial.hold(
                    () -> Tile4x2.multiply(x, 0, Trial.DEPTH, x, 0, 1, x, 0, y, 0),
                    () -> Tile6x2.multiply(x, 0, Trial.DEPTH, x, 0, 1, x, 0, y, 0))));
  }

  private List<Drill> windows() {
    return List.of(
        new Drill(
            "every other",
            trips -> {
              for (int n : trips) {
                WindowLoops.takeEveryOther(x, 0, 0, y, 0, 0, 2 * LANES, n);
              }
            }),
        new Drill(
            "nine rows",
            trips -> {
              for (int n : trips) {
                WindowLoops.sumNineRows(x, 0, x, rows, 0, 0, 1, y, 0, 0, n * LANES);
              }
            }),
        new Drill(
            "four rows",
            trips -> {
              for (int n : trips) {
                WindowLoops.addFourRows(x, 0, x, 0, rows, 0, y, 0, n * LANES);
              }
            }),
        new Drill(
            "two rows",
            trips -> {
              for (int n : trips) {
                WindowLoops.addTwoRows(x, 0, x, 0, rows, 0, y, 0, n * LANES);
              }
            }),
        new Drill(
            "one row",
            trips -> {
              for (int n : trips) {
                WindowLoops.addRow(1, x, 0, y, 0, n * LANES);
              }
            }),
        new Drill(
            "greater row",
            trips -> {
              for (int n : trips) {
                WindowLoops.maxRow(x, 0, y, 0, n * LANES);
              }
            }));
  }

  private List<Drill> erf() {
    return List.of(
        new Drill(
            "erf, first half",
            trips -> {
              for (int n : trips) {
                VectorFunctions.beginErf(x, 0, 1, y, n * LANES);
              }
            }),
        new Drill(
            "erf, second half",
            trips -> {
              for (int n : trips) {
                VectorFunctions.endErf(x, 0, n == 2, x, y, 0, n * LANES);
              }
            }));
  }

  private List<Drill> softmax() {
    return List.of(
        new Drill(
            "exp",
            trips -> {
              for (int n : trips) {
                VectorFunctions.exponentials(x, 0, 0, -1, 0, y, 0, n * LANES);
              }
            }),
        new Drill(
            "greatest",
            trips -> {
              for (int n : trips) {
                RowLoops.max(x, 0, n * LANES);
              }
            }),
        new Drill(
            "sum by lanes",
            trips -> {
              for (int n : trips) {
                RowLoops.sumEvery(x, 0, n, LANES, y, 0);
              }
            }),
        new Drill(
            "scale",
            trips -> {
              for (int n : trips) {
                RowLoops.scale(x, 0, 1, 0, y, 0, n * LANES);
              }
            }));
  }

  private List<Drill> normalization() {
    return List.of(
        new Drill(
            "moments",
            trips -> {
              for (int n : trips) {
                RowLoops.runningMoments(x, n, 0, y);
              }
            }),
        new Drill(
            "normalize",
            trips -> {
              for (int n : trips) {
                RowLoops.normalize(x, 0, 0, 1, x, 0, y, 0, n * LANES);
              }
            }));
  }

  private List<Drill> ranges() {
    return List.of(
        new Drill(
            "range",
            trips -> {
              for (int n : trips) {
                RowLoops.range(x, 0, n * LANES);
              }
            }));
  }

  private List<Drill> squashing() {
    return List.of(
        new Drill(
            "sigmoid",
            trips -> {
              for (int n : trips) {
                VectorFunctions.sigmoids(x, 0, y, 0, n * LANES);
              }
            }),
        new Drill(
            "tanh",
            trips -> {
              for (int n : trips) {
                VectorFunctions.tangents(x, 0, y, 0, n * LANES);
              }
            }),
        new Drill(
            "multiply rows",
            trips -> {
              for (int n : trips) {
                RowLoops.multiply(x, 0, x, 0, y, 0, n * LANES);
              }
            }));
  }
}
