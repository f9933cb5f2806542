package dev.octet.internal.op.nn;

import static dev.octet.internal.op.Operator.check;

import dev.octet.DataType;
import dev.octet.internal.ir.Node;
import dev.octet.internal.kernel.f32.RowKernels;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.op.Target;
import dev.octet.internal.tensor.Shape;
import java.util.List;

/**
 * GroupNormalization, and InstanceNormalization, in which each channel is a group.
 *
 * @param groups zero for one a channel
 */
record GroupNormalization(RowKernels rows, float epsilon, int groups) implements Operator {
  static GroupNormalization grouped(Node node, Target target) {
    int groups = node.getInt("num_groups");
    check(groups >= 1, "num_groups must be at least 1, not %s", groups);
    return of(node, target, groups);
  }

  static GroupNormalization of(Node node, Target target, int groups) {
    return new GroupNormalization(
        target.kernels().f32().rows(), node.getFloat("epsilon", 1e-5f), groups);
  }

  @Override
  public DataType type(Inputs in, int output) {
    in.commonType(1, 2);
    return Checks.allFloats(in);
  }

  @Override
  public List<Shape> shapes(Inputs in) {
    Shape x = Checks.rankAtLeast(in, 2);
    int channels = x.dim(1);
    check(
        groups == 0 || channels < 0 || channels % groups == 0,
        "%s channels do not divide into %s groups",
        channels,
        groups);
    // Opset 18 had one scale and one bias for each group.
    boolean perGroup = groups > 0 && in.shape(1).equals(Shape.of(groups));
    Checks.vector(in, 1, "scale", perGroup ? groups : channels);
    Checks.vector(in, 2, "bias", perGroup ? groups : channels);
    return List.of(x);
  }

  @Override
  public Step bind(Inputs in, List<Shape> outputs) {
    Shape shape = in.shape(0);
    int channels = shape.size(1);
    int together = groups == 0 ? 1 : channels / groups;
    int sharing = channels / in.shape(1).count();
    int size = shape.count(2, shape.rank());
    int n = together * size;
    return (x, y, workers) ->
        workers.forEach(
            shape.count() / n,
            100L * shape.count(),
            (group, scratch) -> {
              double mean = Statistics.sum(x[0], group * n, n) / n;
              double variance = Statistics.squaredDistance(x[0], group * n, n, mean) / n;
              for (int plane = group * together; plane < (group + 1) * together; plane++) {
                int parameter = plane % channels / sharing;
                Statistics.standardize(
                    rows,
                    x[0],
                    y[0],
                    plane * size,
                    size,
                    mean,
                    variance,
                    epsilon,
                    x[1].getDouble(parameter),
                    x[2].getDouble(parameter));
              }
            });
  }
}
