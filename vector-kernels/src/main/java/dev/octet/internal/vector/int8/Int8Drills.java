package dev.octet.internal.vector.int8;

import static dev.octet.internal.kernel.int8.TileKernels.GROUP;
import static dev.octet.internal.vector.int8.Species.LANES;
import static dev.octet.internal.vector.int8.Species.SHORT_LANES;
import static dev.octet.internal.vector.int8.Species.STRIP;

import dev.octet.internal.kernel.Drill;
import dev.octet.internal.kernel.Drill.Use;
import dev.octet.internal.kernel.Trial;
import dev.octet.internal.kernel.int8.BlockWeights;
import dev.octet.internal.kernel.int8.FloatSums;
import dev.octet.internal.kernel.int8.OutputStage;
import dev.octet.internal.kernel.int8.Strip;
import dev.octet.internal.kernel.int8.Sums;
import dev.octet.internal.kernel.int8.WeightUnit;
import dev.octet.internal.math.ByteScale;
import dev.octet.internal.math.QuantMath;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A drill for each integer kernel. They share buffers, so one thread runs them. */
public final class Int8Drills {
  private static final int SIZE = 16 * Sums.STRIDE;
  private static final ByteScale SCALE = new ByteScale(1, 0, false);

  private final VectorTriples triples;
  private final FloatSums floatSums = new FloatSums();
  private final VectorTiles tiles;
  private final Trial tripleTrial;
  private final Trial floatTrial;
  private final byte[] bytes = new byte[SIZE];
  private final short[] shorts = new short[SIZE];
  private final int[] ints = new int[SIZE];
  private final int[] zeros = new int[SIZE];
  private final float[] floats = new float[SIZE];
  private final double[] doubles = new double[SIZE];
  private final int[][] taps = {{}, {0}, {0, 0}, {0, 0, 0}};

  /** Sparse rows; one has no values, as real ones may. */
  private final long[] runs = {0xF, 0, 0xFFFF, 0, 0, 0};

  private final Strip strip = new Strip(bytes, shorts, zeros, zeros);
  private final WeightUnit unit = new WeightUnit(bytes, bytes, bytes, zeros, zeros);
  private final QuantMath.Multiplication product = QuantMath.Multiplication.of(SCALE, SCALE, SCALE);
  private final QuantMath.Addition addition = QuantMath.Addition.of(SCALE, SCALE, SCALE);

  private final OutputStage.Added added =
      new OutputStage.Added(
          OutputStage.Requantized.of(bytes, 0, 0, zeros, floats, SCALE), bytes, addition, true);

  private final boolean has32Registers;

  public Int8Drills(boolean has32Registers, Trial tripleTrial, Trial floatTrial) {
    this.tripleTrial = tripleTrial;
    this.floatTrial = floatTrial;
    triples = new VectorTriples(tripleTrial);
    tiles = new VectorTiles(triples, floatTrial);
    this.has32Registers = has32Registers;
  }

  public List<Drill> of(Use use) {
    return switch (use) {
      case INTEGER_PRODUCTS -> triples();
      case OTHER_METHODS -> Stream.concat(otherMethods().stream(), tallTriples().stream()).toList();
      case INTEGER_WINOGRAD -> new WinogradDrills().all();
      case INTEGERS_TO_FLOATS -> integersToFloats();
      case INTEGERS_TO_BYTES -> integersToBytes();
      case BYTE_MULTIPLICATION -> byteMultiplication();
      case BLOCKED_WEIGHTS -> blockedWeights();
      case INTEGER_DEPTHWISE -> integerDepthwise();
      default -> List.of();
    };
  }

  private List<Drill> triples() {
    List<Drill> drills =
        new ArrayList<>(
            List.of(
                new Drill(
                    Use.INTEGER_PRODUCTS,
                    "join",
                    trips -> {
                      for (int n : trips) {
                        triples.join(unit, 0, n, doubles, 0, zeros);
                      }
                    }),
                new Drill(
                    Use.INTEGER_PRODUCTS,
                    "split",
                    trips -> {
                      for (int n : trips) {
                        triples.split(doubles, 0, 0, n, ints, 0, 0, 0);
                      }
                    }),
                new Drill(
                    Use.INTEGER_PRODUCTS,
                    "tile of triples",
                    trips -> {
                      for (int n : trips) {
                        TripleTiles.multiplyByOne(doubles, 0, doubles, 0, 5 * n, doubles, 0, 0);
                      }
                    }),
                new Drill(
                    Use.INTEGER_PRODUCTS,
                    "row to doubles",
                    trips -> {
                      for (int n : trips) {
                        triples.widenDense(bytes, 0, n * LANES, -1, 0, doubles, 0);
                      }
                    }),
                new Drill(
                    Use.INTEGER_PRODUCTS,
                    "quantize",
                    trips -> {
                      for (int n : trips) {
                        ByteLoops.quantize(floats, bytes, 0, n * LANES, 1, 0, 0);
                      }
                    })));
    if (has32Registers) {
      drills.add(
          new Drill(
              Use.INTEGER_PRODUCTS,
              "wide tile of triples",
              trips -> {
                for (int n : trips) {
                  TripleTiles.multiplyByTwo(doubles, 0, doubles, 0, n, doubles, 0);
                }
              }));
      drills.add(
          new Drill(
              Use.INTEGER_PRODUCTS,
              "add joined rows",
              trips -> {
                for (int n : trips) {
                  TripleTiles.addRows(doubles, 0, 0, n);
                }
              }));
    }
    return drills;
  }

  private List<Drill> tallTriples() {
    if (has32Registers) {
      return List.of();
    }
    return List.of(
        new Drill(
            Use.OTHER_METHODS,
            "tall tile of triples",
            trips -> {
              for (int n : trips) {
                TallTripleTile.multiply(doubles, 0, doubles, 0, 5 * n, doubles, 0, 0);
              }
            },
            () ->
                tripleTrial.hold(
                    () ->
                        TripleTiles.multiplyByOne(
                            doubles, 0, doubles, 0, Trial.DEPTH, doubles, 0, 0),
                    () ->
                        TallTripleTile.multiply(
                            doubles, 0, doubles, 0, Trial.DEPTH, doubles, 0, 0))));
  }

  private List<Drill> otherMethods() {
    return List.of(
        new Drill(
            Use.OTHER_METHODS,
            "row to pairs",
            trips -> {
              for (int n : trips) {
                Widening.rowToPairs(bytes, 0, n * LANES, -1, 0, ints, 0, ints, 0);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "direct tile",
            trips -> {
              for (int n : trips) {
                DirectTile.multiply(zeros, 0, bytes, 0, n, ints, 0);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "direct sums",
            trips -> {
              for (int n : trips) {
                DirectTile.widen(ints, 0, n, 0);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "panel of shorts",
            trips -> {
              for (int n : trips) {
                Widening.strip(strip, 0, n, shorts, 0);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "clear",
            trips -> {
              for (int n : trips) {
                NarrowSums.clear(ints, 0, n, n * SHORT_LANES);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "narrow sums",
            trips -> {
              for (int n : trips) {
                NarrowSums.widen(ints, 0, n, 0, 0);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "narrow tile",
            trips -> {
              for (int n : trips) {
                NarrowTile.multiply(zeros, 0, shorts, 0, n, ints, 0);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "six units",
            trips -> {
              for (int n : trips) {
                SparseTiles.multiplyBySix(doubles, runs, n, doubles, 0, doubles, 0);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "three units",
            trips -> {
              for (int n : trips) {
                SparseTiles.multiplyByThree(doubles, runs, n, doubles, 0, doubles, 0);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "sparse row",
            trips -> {
              for (int n : trips) {
                triples.widenSparse(bytes, 0, n * LANES, -1, 0, doubles, 0, floats);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "clear shorts",
            trips -> {
              for (int n : trips) {
                tiles.clear(shorts, 0, n * STRIP);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "clear floats",
            trips -> {
              for (int n : trips) {
                tiles.clear(floats, 0, n * STRIP);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "clear doubles",
            trips -> {
              for (int n : trips) {
                triples.clear(doubles, 0, n * LANES);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "row to floats",
            trips -> {
              for (int n : trips) {
                Widening.toFloats(bytes, 0, GROUP, n, -1, 0, floats, 0);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "short rows to floats",
            trips -> {
              for (int n : trips) {
                Widening.listedToFloats(bytes, 0, zeros, n, -1, 0, floats, 0, zeros);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "panel of floats",
            trips -> {
              for (int n : trips) {
                Widening.halfStrip(strip, n & 1, 0, n, floats, 0);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "tile of floats",
            trips -> {
              for (int n : trips) {
                FloatTile.multiply(floats, 0, floats, 0, 5 * n, floats, 0, 0);
              }
            }),
        new Drill(
            Use.OTHER_METHODS,
            "tall tile of floats",
            trips -> {
              for (int n : trips) {
                TallFloatTile.multiply(floats, 0, floats, 0, 5 * n, floats, 0, 0);
              }
            },
            () ->
                floatTrial.hold(
                    () -> FloatTile.multiply(floats, 0, floats, 0, Trial.DEPTH, floats, 0, 0),
                    () -> TallFloatTile.multiply(floats, 0, floats, 0, Trial.DEPTH, floats, 0, 0))),
        new Drill(
            Use.OTHER_METHODS,
            "floats to ints",
            trips -> {
              for (int n : trips) {
                FloatTile.addToInts(floats, 0, 0, n, ints, 0, 0);
              }
            }));
  }

  private List<Drill> integersToFloats() {
    return List.of(
        new Drill(
            Use.INTEGERS_TO_FLOATS,
            "rescale",
            trips -> {
              for (int n : trips) {
                ByteLoops.rescale(zeros, 0, zeros, floats, floats, 0, n * LANES, floats, 0);
              }
            }),
        new Drill(
            Use.INTEGERS_TO_FLOATS,
            "extremes",
            trips -> {
              for (int n : trips) {
                ByteLoops.extremes(floats, 0, n * LANES);
              }
            }),
        new Drill(
            Use.INTEGERS_TO_FLOATS,
            "dequantize",
            trips -> {
              for (int n : trips) {
                ByteLoops.dequantize(bytes, floats, 0, n * LANES, -1, 0, 0);
              }
            }));
  }

  private List<Drill> integersToBytes() {
    return List.of(
        new Drill(
            Use.INTEGERS_TO_BYTES,
            "requantize",
            trips -> {
              for (int n : trips) {
                ByteLoops.requantize(zeros, 0, n, LANES, zeros, floats, 0, 0, 0, bytes, 0, 0);
              }
            }),
        new Drill(
            Use.INTEGERS_TO_BYTES,
            "add",
            trips -> {
              for (int n : trips) {
                ByteLoops.add(bytes, bytes, bytes, 0, n * LANES, addition, -1, 0);
              }
            }),
        new Drill(
            Use.INTEGERS_TO_BYTES,
            "requantize and add",
            trips -> {
              for (int n : trips) {
                ByteLoops.requantizeAndAdd(zeros, 0, added, 0, n * LANES, 0, -1, 0, 0);
              }
            }),
        new Drill(
            Use.INTEGERS_TO_BYTES,
            "requantize floats",
            trips -> {
              for (int n : trips) {
                ByteLoops.requantizeFloats(floatSums, 0, n, LANES, added.inner(), 0, 0, 0);
              }
            }),
        new Drill(
            Use.INTEGERS_TO_BYTES,
            "maximum",
            trips -> {
              for (int n : trips) {
                ByteLoops.maximum(bytes, 0, taps[n], bytes, 0, n * STRIP, 0);
              }
            }));
  }

  private List<Drill> byteMultiplication() {
    return List.of(
        new Drill(
            Use.BYTE_MULTIPLICATION,
            "multiply",
            trips -> {
              for (int n : trips) {
                ByteLoops.multiply(bytes, bytes, bytes, 0, n * LANES, product, -1, 0);
              }
            }));
  }

  private List<Drill> blockedWeights() {
    BlockWeights.Columns blocks =
        new BlockWeights.Columns(
            new BlockWeights.Format(32, BlockWeights.WIDTH, 4, 16), zeros, floats, floats);
    return List.of(
        new Drill(
            Use.BLOCKED_WEIGHTS,
            "one row by words",
            trips -> {
              for (int n : trips) {
                DirectBlockTiles.multiplyOne(blocks, 0, 7 * n, floats, 0, floats);
              }
            }),
        new Drill(
            Use.BLOCKED_WEIGHTS,
            "four rows by words",
            trips -> {
              for (int n : trips) {
                DirectBlockTiles.multiplyFour(blocks, 0, 7 * n, floats, 0, n, floats);
              }
            }),
        new Drill(
            Use.BLOCKED_WEIGHTS,
            "dequantize words",
            trips -> {
              for (int n : trips) {
                VectorBlockKernels.dequantizeWords(zeros, 0, floats, floats, 0, 4, n, floats, 0);
              }
            }),
        new Drill(
            Use.BLOCKED_WEIGHTS,
            "one row by a panel",
            trips -> {
              for (int n : trips) {
                VectorBlockKernels.accumulateOne(floats, 0, floats, 0, n, floats, 0);
              }
            }),
        new Drill(
            Use.BLOCKED_WEIGHTS,
            "two rows by a panel",
            trips -> {
              for (int n : trips) {
                VectorBlockKernels.accumulateTwo(floats, 0, 0, floats, 0, n, floats, 0);
              }
            }));
  }

  private List<Drill> integerDepthwise() {
    return List.of(
        new Drill(
            Use.INTEGER_DEPTHWISE,
            "patch to floats",
            trips -> {
              for (int n : trips) {
                Widening.listedToFloats(bytes, 0, zeros, n, -1, 0, floats, 0, zeros);
              }
            }),
        new Drill(
            Use.INTEGER_DEPTHWISE,
            "nine taps",
            trips -> {
              for (int n : trips) {
                DepthwiseTiles.nineTaps(
                    floats, 0, zeros, n, floats, 0, added.inner(), 0, 0, bytes, 0, zeros);
              }
            }),
        new Drill(
            Use.INTEGER_DEPTHWISE,
            "pixels to floats",
            trips -> {
              for (int n : trips) {
                Widening.toFloats(bytes, 0, GROUP, n, -1, 0, floats, 0);
              }
            }),
        new Drill(
            Use.INTEGER_DEPTHWISE,
            "depthwise tile",
            trips -> {
              for (int n : trips) {
                DepthwiseTiles.sum(floats, 0, taps[n], floats, 0, floats, 0);
              }
            }));
  }
}
