package dev.octet.internal.vector.int8;

import static dev.octet.internal.kernel.int8.TileKernels.GROUP;
import static dev.octet.internal.vector.int8.Species.LANES;
import static dev.octet.internal.vector.int8.Species.SHORT_LANES;
import static dev.octet.internal.vector.int8.Species.STRIP;

import dev.octet.internal.kernel.Drill;
import dev.octet.internal.kernel.Drill.Use;
import dev.octet.internal.kernel.Trial;
import dev.octet.internal.kernel.int8.Strip;
import dev.octet.internal.kernel.int8.Sums;
import dev.octet.internal.kernel.int8.WeightUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The drills for integer products, and the way to all other integer drills. They share buffers, so
 * one thread runs them.
 */
public final class Int8Drills {
  private static final int SIZE = 16 * Sums.STRIDE;

  private final VectorTriples triples;
  private final VectorTiles tiles;
  private final Trial tripleTrial;
  private final Trial floatTrial;
  private final byte[] bytes = new byte[SIZE];
  private final short[] shorts = new short[SIZE];
  private final int[] ints = new int[SIZE];
  private final int[] zeros = new int[SIZE];
  private final float[] floats = new float[SIZE];
  private final double[] doubles = new double[SIZE];

  /** Sparse rows; one has no values, as real ones may. */
  private final long[] runs = {0xF, 0, 0xFFFF, 0, 0, 0};

  private final Strip strip = new Strip(bytes, shorts, zeros, zeros);
  private final WeightUnit unit = new WeightUnit(bytes, bytes, bytes, zeros, zeros);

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
      case INTEGERS_TO_FLOATS -> new StageDrills().integersToFloats();
      case INTEGERS_TO_BYTES -> new StageDrills().integersToBytes();
      case BYTE_MULTIPLICATION -> new StageDrills().byteMultiplication();
      case BLOCKED_WEIGHTS -> new BlockDrills().all();
      case INTEGER_DEPTHWISE -> new StageDrills().integerDepthwise();
      default -> List.of();
    };
  }

  private List<Drill> triples() {
    List<Drill> drills =
        new ArrayList<>(
            List.of(
                new Drill(
                    "join",
                    trips -> {
                      for (int n : trips) {
                        triples.join(unit, 0, n, doubles, 0, zeros);
                      }
                    }),
                new Drill(
                    "split",
                    trips -> {
                      for (int n : trips) {
                        triples.split(doubles, 0, 0, n, ints, 0, 0, 0);
                      }
                    }),
                new Drill(
                    "tile of triples",
                    trips -> {
                      for (int n : trips) {
                        TripleTiles.multiplyByOne(doubles, 0, doubles, 0, 5 * n, doubles, 0, 0);
                      }
                    }),
                new Drill(
                    "row to doubles",
                    trips -> {
                      for (int n : trips) {
                        triples.widenDense(bytes, 0, n * LANES, -1, 0, doubles, 0);
                      }
                    }),
                new Drill(
                    "quantize",
                    trips -> {
                      for (int n : trips) {
                        ByteLoops.quantize(floats, bytes, 0, n * LANES, 1, 0, 0);
                      }
                    })));
    if (has32Registers) {
      drills.add(
          new Drill(
              "wide tile of triples",
              trips -> {
                for (int n : trips) {
                  TripleTiles.multiplyByTwo(doubles, 0, doubles, 0, n, doubles, 0);
                }
              }));
      drills.add(
          new Drill(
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
            "row to pairs",
            trips -> {
              for (int n : trips) {
                Widening.rowToPairs(bytes, 0, n * LANES, -1, 0, ints, 0, ints, 0);
              }
            }),
        new Drill(
            "direct tile",
            trips -> {
              for (int n : trips) {
                DirectTile.multiply(zeros, 0, bytes, 0, n, ints, 0);
              }
            }),
        new Drill(
            "direct sums",
            trips -> {
              for (int n : trips) {
                DirectTile.widen(ints, 0, n, 0);
              }
            }),
        new Drill(
            "panel of shorts",
            trips -> {
              for (int n : trips) {
                Widening.strip(strip, 0, n, shorts, 0);
              }
            }),
        new Drill(
            "clear",
            trips -> {
              for (int n : trips) {
                NarrowSums.clear(ints, 0, n, n * SHORT_LANES);
              }
            }),
        new Drill(
            "narrow sums",
            trips -> {
              for (int n : trips) {
                NarrowSums.widen(ints, 0, n, 0, 0);
              }
            }),
        new Drill(
            "narrow tile",
            trips -> {
              for (int n : trips) {
                NarrowTile.multiply(zeros, 0, shorts, 0, n, ints, 0);
              }
            }),
        new Drill(
            "six units",
            trips -> {
              for (int n : trips) {
                SparseTiles.multiplyBySix(doubles, runs, n, doubles, 0, doubles, 0);
              }
            }),
        new Drill(
            "three units",
            trips -> {
              for (int n : trips) {
                SparseTiles.multiplyByThree(doubles, runs, n, doubles, 0, doubles, 0);
              }
            }),
        new Drill(
            "sparse row",
            trips -> {
              for (int n : trips) {
                triples.widenSparse(bytes, 0, n * LANES, -1, 0, doubles, 0, floats);
              }
            }),
        new Drill(
            "clear shorts",
            trips -> {
              for (int n : trips) {
                tiles.clear(shorts, 0, n * STRIP);
              }
            }),
        new Drill(
            "clear floats",
            trips -> {
              for (int n : trips) {
                tiles.clear(floats, 0, n * STRIP);
              }
            }),
        new Drill(
            "clear doubles",
            trips -> {
              for (int n : trips) {
                triples.clear(doubles, 0, n * LANES);
              }
            }),
        new Drill(
            "row to floats",
            trips -> {
              for (int n : trips) {
                Widening.toFloats(bytes, 0, GROUP, n, -1, 0, floats, 0);
              }
            }),
        new Drill(
            "short rows to floats",
            trips -> {
              for (int n : trips) {
                Widening.listedToFloats(bytes, 0, zeros, n, -1, 0, floats, 0, zeros);
              }
            }),
        new Drill(
            "panel of floats",
            trips -> {
              for (int n : trips) {
                Widening.halfStrip(strip, n & 1, 0, n, floats, 0);
              }
            }),
        new Drill(
            "tile of floats",
            trips -> {
              for (int n : trips) {
                FloatTile.multiply(floats, 0, floats, 0, 5 * n, floats, 0, 0);
              }
            }),
        new Drill(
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
            "floats to ints",
            trips -> {
              for (int n : trips) {
                FloatTile.addToInts(floats, 0, 0, n, ints, 0, 0);
              }
            }));
  }
}
