package dev.octet.internal.op;

import static org.assertj.core.api.Assertions.assertThat;

import dev.octet.DataType;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class StridedProperties {
  private static final int[] EXTENTS = {1, 2, 3, 11, 13, 63, 64, 65, 130};
  private static final DataType[] TYPES = {
    DataType.FLOAT32, DataType.INT8, DataType.INT16, DataType.INT64
  };

  @Property(tries = 120)
  void transposesAcrossEveryBlockEdge(@ForAll long seed) {
    Random random = new Random(seed);
    NdArray x = filled(TYPES[random.nextInt(TYPES.length)], shape(random), random);
    List<Integer> order = new ArrayList<>(IntStream.range(0, x.rank()).boxed().toList());
    Collections.shuffle(order, random);
    int[] permutation = order.stream().mapToInt(Integer::intValue).toArray();

    NdArray y = Call.of("Transpose", "perm", permutation).run(x)[0];

    int[] strides = Arrays.stream(permutation).map(axis -> x.shape().strides()[axis]).toArray();
    long[] expected =
        IntStream.range(0, y.count())
            .mapToLong(i -> x.getLong(offset(i, y.shape(), strides)))
            .toArray();
    assertThat(Arrays.mismatch(y.toLongArray(), expected)).isEqualTo(-1);
  }

  @Property(tries = 120)
  void broadcastsInEveryPattern(@ForAll long seed, @ForAll boolean floats) {
    Random random = new Random(seed);
    Shape full = shape(random);
    DataType type = floats ? DataType.FLOAT32 : DataType.INT32;
    NdArray a = filled(type, thinned(full, random), random);
    NdArray b = filled(type, thinned(full, random), random);
    NdArray mask = filled(DataType.BOOL, thinned(a.shape(), random), random);

    NdArray difference = Call.of("Sub").run(a, b)[0];
    NdArray chosen = Call.of("Where").run(mask, a, b)[0];

    Shape shape = a.shape().broadcast(b.shape());
    long[] left = repeated(a, shape);
    long[] right = repeated(b, shape);
    long[] holds = repeated(mask, shape);
    long[] expected = new long[left.length];
    Arrays.setAll(expected, i -> left[i] - right[i]);
    assertThat(Arrays.mismatch(difference.toLongArray(), expected)).isEqualTo(-1);
    Arrays.setAll(expected, i -> holds[i] != 0 ? left[i] : right[i]);
    assertThat(Arrays.mismatch(chosen.toLongArray(), expected)).isEqualTo(-1);
  }

  private static Shape shape(Random random) {
    int[] extents = new int[random.nextInt(5)];
    for (int axis = 0, count = 1; axis < extents.length; axis++) {
      int extent = EXTENTS[random.nextInt(EXTENTS.length)];
      extents[axis] = count * extent > 30_000 ? 1 : extent;
      count *= extents[axis];
    }
    return Shape.of(extents);
  }

  private static Shape thinned(Shape full, Random random) {
    Shape tail =
        random.nextBoolean() ? full : full.slice(random.nextInt(full.rank() + 1), full.rank());
    return Shape.of(
        Arrays.stream(tail.sizes()).map(size -> random.nextInt(3) == 0 ? 1 : size).toArray());
  }

  private static NdArray filled(DataType type, Shape shape, Random random) {
    return NdArray.of(
        type,
        shape,
        random.ints(shape.count(), 0, type == DataType.BOOL ? 2 : 1000).asDoubleStream().toArray());
  }

  private static long[] repeated(NdArray x, Shape shape) {
    int[] strides = new int[shape.rank()];
    for (int back = 1; back <= x.rank(); back++) {
      strides[shape.rank() - back] = x.size(-back) == 1 ? 0 : x.shape().strides()[x.rank() - back];
    }
    return IntStream.range(0, shape.count())
        .mapToLong(i -> x.getLong(offset(i, shape, strides)))
        .toArray();
  }

  private static int offset(int index, Shape shape, int[] strides) {
    int offset = 0;
    for (int axis = shape.rank() - 1, rest = index; axis >= 0; rest /= shape.size(axis--)) {
      offset += rest % shape.size(axis) * strides[axis];
    }
    return offset;
  }
}
