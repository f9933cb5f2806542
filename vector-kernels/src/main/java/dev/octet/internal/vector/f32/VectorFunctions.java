package dev.octet.internal.vector.f32;

import static dev.octet.internal.kernel.micro.FloatBits.NEGATIVE_LAST;
import static dev.octet.internal.vector.Species.FLOAT;
import static dev.octet.internal.vector.Species.FLOATS;
import static dev.octet.internal.vector.Species.INT;
import static dev.octet.internal.vector.Species.LANES;
import static dev.octet.internal.vector.Species.whole;
import static jdk.incubator.vector.VectorOperators.LSHL;

import dev.octet.internal.kernel.f32.FunctionKernels;
import dev.octet.internal.kernel.f32.PortableFunctions;
import dev.octet.internal.kernel.micro.Formula;
import dev.octet.internal.kernel.micro.MicroKernels;
import dev.octet.internal.kernel.micro.Pass;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import dev.octet.internal.math.FloatFunctions;
import dev.octet.internal.math.FloatFunctions.Exp;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** {@link FloatFunctions}, operation for operation, on whole vectors. */
final class VectorFunctions implements FunctionKernels {
  private static final FunctionKernels TAIL = new PortableFunctions();
  private static final int MANTISSA_BITS = 23;
  private static final int ONE_BITS = Float.floatToIntBits(1f);

  private static final FloatVector ONE = constant(1f);
  private static final FloatVector ROUNDER = constant(FloatFunctions.ROUNDER);
  private static final FloatVector LOG2_E = constant(FloatFunctions.LOG2_E);
  private static final FloatVector LN2_HIGH = constant(FloatFunctions.MINUS_LN2_HIGH);
  private static final FloatVector LN2_LOW = constant(FloatFunctions.MINUS_LN2_LOW);

  private static final FloatVector EXP_C6 = constant(Exp.C6);
  private static final FloatVector EXP_C5 = constant(Exp.C5);
  private static final FloatVector EXP_C4 = constant(Exp.C4);
  private static final FloatVector EXP_C3 = constant(Exp.C3);
  private static final FloatVector EXP_C2 = constant(Exp.C2);

  private static final int SLICE = 1024;
  private static final ThreadLocal<float[]> STARTS =
      ThreadLocal.withInitial(() -> new float[SLICE]);
  private static final Pass ERF_START = start(1);
  private static final Pass GELU_START = start(FloatFunctions.SQRT_HALF);
  private static final Pass NO_CONSTANTS = new Pass(Formula.AFFINE);

  private final MicroKernels micro;

  VectorFunctions(MicroKernels micro) {
    this.micro = micro;
  }

  @Override
  public void erf(float[] x, int xAt, float[] y, int yAt, int n) {
    int done = apply(ERF_START, Formula.ERF, x, xAt, y, yAt, n);
    TAIL.erf(x, xAt + done, y, yAt + done, n - done);
  }

  @Override
  public void gelu(float[] x, int xAt, float[] y, int yAt, int n) {
    int done = apply(GELU_START, Formula.GELU, x, xAt, y, yAt, n);
    TAIL.gelu(x, xAt + done, y, yAt + done, n - done);
  }

  @Override
  public void tanh(float[] x, int xAt, float[] y, int yAt, int n) {
    int done = apply(Formula.TANH, x, xAt, y, yAt, n);
    TAIL.tanh(x, xAt + done, y, yAt + done, n - done);
  }

  @Override
  public void sigmoid(float[] x, int xAt, float[] y, int yAt, int n) {
    int done = apply(Formula.SIGMOID, x, xAt, y, yAt, n);
    TAIL.sigmoid(x, xAt + done, y, yAt + done, n - done);
  }

  private static Pass start(float factor) {
    Pass pass = new Pass(Formula.ERF_START);
    pass.alpha = factor;
    return pass;
  }

  private int apply(Pass start, Formula end, float[] x, int xAt, float[] y, int yAt, int n) {
    float[] starts = STARTS.get();
    for (int done = 0; done < whole(n); done += SLICE) {
      int rows = Math.min(SLICE, n - done) / LANES;
      micro
          .pass(start.formula)
          .run(start, 0, LANES, rows, x, xAt + done, LANES, x, 0, 0, starts, 0, LANES);
      micro
          .pass(end)
          .run(
              NO_CONSTANTS,
              0,
              LANES,
              rows,
              x,
              xAt + done,
              LANES,
              starts,
              0,
              LANES,
              y,
              yAt + done,
              LANES);
    }
    return whole(n);
  }

  /** Returns how many elements whole vectors took. */
  private int apply(Formula formula, float[] x, int xAt, float[] y, int yAt, int n) {
    micro
        .pass(formula)
        .run(NO_CONSTANTS, 0, LANES, n / LANES, x, xAt, LANES, x, 0, 0, y, yAt, LANES);
    return whole(n);
  }

  @Override
  public void exp(
      float[] x, int xAt, float max, float floor, int split, float[] y, int yAt, int n) {
    int whole = whole(n);
    exponentials(x, xAt, max, floor, split, y, yAt, whole);
    TAIL.exp(x, xAt + whole, max, floor, split, y, yAt + whole, n - whole);
  }

  static void exponentials(
      float[] x, int xAt, float max, float floor, int split, float[] y, int yAt, int n) {
    if (KernelWarmUp.isEmpty(n)) {
      return;
    }
    int floorBits = Float.floatToRawIntBits(floor) + NEGATIVE_LAST;
    // The exponent is read from the low bits of the rounded sum; the shift drops the others.
    int splitBits = Float.floatToRawIntBits(FloatFunctions.ROUNDER) + split;
    for (int i = 0; i < n; i += LANES) {
      FloatVector v = FLOAT.cast(FLOAT.cast(FLOATS.fromArray(x, xAt + i)).sub(max));
      IntVector shifted = INT.cast(INT.cast(v.reinterpretAsInts()).add(NEGATIVE_LAST));
      v = FLOAT.cast(INT.cast(shifted.min(floorBits).sub(NEGATIVE_LAST)).reinterpretAsFloats());
      FloatVector rounded = FLOAT.cast(v.fma(LOG2_E, ROUNDER));
      FloatVector m = FLOAT.cast(rounded.sub(ROUNDER));
      FloatVector r = FLOAT.cast(m.fma(LN2_LOW, m.fma(LN2_HIGH, v)));
      FloatVector e = FLOAT.cast(r.fma(EXP_C6, EXP_C5).fma(r, EXP_C4).fma(r, EXP_C3));
      e = FLOAT.cast(e.fma(r, EXP_C2).fma(r, ONE).fma(r, ONE));
      IntVector exponent = INT.cast(rounded.reinterpretAsInts());
      IntVector first = exponent.max(splitBits);
      IntVector second = exponent.sub(first);
      e.mul(FLOAT.cast(first.lanewise(LSHL, MANTISSA_BITS).add(ONE_BITS).reinterpretAsFloats()))
          .mul(FLOAT.cast(second.lanewise(LSHL, MANTISSA_BITS).add(ONE_BITS).reinterpretAsFloats()))
          .intoArray(y, yAt + i);
    }
  }

  private static FloatVector constant(float value) {
    return FloatVector.broadcast(FLOATS, value);
  }
}
