package dev.octet.internal.vector.generator;

import static dev.octet.internal.kernel.micro.GemmKernel.Family.DOUBLES;
import static dev.octet.internal.kernel.micro.GemmKernel.Family.FLOATS;
import static dev.octet.internal.kernel.micro.GemmKernel.Family.INT16;
import static dev.octet.internal.kernel.micro.GemmKernel.Family.PLANAR;
import static dev.octet.internal.kernel.warmup.KernelGroup.CHAINS;
import static dev.octet.internal.kernel.warmup.KernelGroup.ERF;
import static dev.octet.internal.kernel.warmup.KernelGroup.FLOAT_DEPTHWISE;
import static dev.octet.internal.kernel.warmup.KernelGroup.FLOAT_GEMM;
import static dev.octet.internal.kernel.warmup.KernelGroup.FLOAT_TUNING;
import static dev.octet.internal.kernel.warmup.KernelGroup.INTEGERS_TO_BYTES;
import static dev.octet.internal.kernel.warmup.KernelGroup.INTEGERS_TO_FLOATS;
import static dev.octet.internal.kernel.warmup.KernelGroup.INTEGER_DEPTHWISE;
import static dev.octet.internal.kernel.warmup.KernelGroup.INTEGER_GEMM;
import static dev.octet.internal.kernel.warmup.KernelGroup.INTEGER_TUNING;
import static dev.octet.internal.kernel.warmup.KernelGroup.NIBBLES;
import static dev.octet.internal.kernel.warmup.KernelGroup.PLANAR_GEMM;
import static dev.octet.internal.kernel.warmup.KernelGroup.SQUASHING;

import dev.octet.internal.kernel.micro.DepthwiseKernel.Taps;
import dev.octet.internal.kernel.micro.FieldKernel;
import dev.octet.internal.kernel.micro.Formula;
import dev.octet.internal.kernel.micro.GemmKernel.Family;
import dev.octet.internal.kernel.micro.NibbleKernel;
import dev.octet.internal.kernel.micro.NibbleScaleKernel;
import dev.octet.internal.kernel.warmup.KernelGroup;
import java.util.List;

/** Every generated kernel, with the groups in which warm-up gets it compiled. */
final class KernelTable {
  /** One kernel. */
  record Line(Template template, List<KernelGroup> groups) {}

  /** Within one family, width and count of registers, the tallest comes first. */
  static final List<Line> LINES =
      List.of(
          gemm(FLOATS, 6, 4, 32, FLOAT_GEMM),
          gemm(FLOATS, 2, 4, 32, FLOAT_GEMM),
          gemm(FLOATS, 8, 3, 32, FLOAT_GEMM),
          gemm(FLOATS, 12, 2, 32, FLOAT_GEMM),
          gemm(FLOATS, 12, 1, 32, FLOAT_GEMM),
          gemm(FLOATS, 6, 2, 16, FLOAT_TUNING),
          gemm(FLOATS, 4, 2, 16, FLOAT_GEMM),
          gemm(FLOATS, 8, 1, 16, FLOAT_GEMM),
          gemm(PLANAR, 6, 4, 32, PLANAR_GEMM),
          gemm(PLANAR, 8, 3, 32, PLANAR_GEMM),
          gemm(PLANAR, 12, 2, 32, PLANAR_GEMM),
          gemm(PLANAR, 12, 1, 32, PLANAR_GEMM),
          gemm(PLANAR, 6, 2, 16, PLANAR_GEMM),
          gemm(PLANAR, 4, 2, 16, PLANAR_GEMM),
          gemm(PLANAR, 8, 1, 16, PLANAR_GEMM),
          gemm(DOUBLES, 6, 4, 32, INTEGER_TUNING),
          gemm(DOUBLES, 6, 2, 32, INTEGER_TUNING),
          gemm(DOUBLES, 4, 2, 32, INTEGER_TUNING),
          gemm(DOUBLES, 6, 2, 16, INTEGER_TUNING),
          gemm(DOUBLES, 4, 2, 16, INTEGER_TUNING),
          gemm(INT16, 8, 2, 32, INTEGER_TUNING),
          gemm(INT16, 4, 2, 32, INTEGER_TUNING),
          gemm(INT16, 4, 2, 16, INTEGER_TUNING),
          line(new DepthwiseTemplate(Taps.SINGLE), INTEGER_DEPTHWISE),
          line(new DepthwiseTemplate(Taps.RUNS_OF_3), INTEGER_DEPTHWISE),
          line(new DepthwiseTemplate(Taps.RUNS_OF_5), INTEGER_DEPTHWISE),
          line(new DepthwiseTemplate(Taps.IN_FOURS), FLOAT_DEPTHWISE),
          line(new NibbleTemplate(NibbleKernel.Kind.DIRECT), NIBBLES),
          line(new NibbleTemplate(NibbleKernel.Kind.UNPACK), NIBBLES),
          line(new NibbleTemplate(NibbleKernel.Kind.TILE), NIBBLES),
          line(new NibbleScaleTemplate(NibbleScaleKernel.Kind.SYMMETRIC), NIBBLES),
          line(new NibbleScaleTemplate(NibbleScaleKernel.Kind.ASYMMETRIC), NIBBLES),
          line(new NibbleScaleTemplate(NibbleScaleKernel.Kind.BYTES), NIBBLES),
          line(new FieldTemplate(FieldKernel.Kind.FLOAT32), NIBBLES),
          line(new FieldTemplate(FieldKernel.Kind.BFLOAT16), NIBBLES),
          line(new FieldTemplate(FieldKernel.Kind.UINT8), NIBBLES),
          line(new FieldTemplate(FieldKernel.Kind.UINT4), NIBBLES),
          line(new CopyTemplate(true, 1), INTEGER_GEMM),
          line(new CopyTemplate(true, 2), INTEGER_GEMM),
          line(new CopyTemplate(false, 1), FLOAT_GEMM),
          line(new CopyTemplate(false, 2), FLOAT_GEMM),
          line(new ClearTemplate(Code.Element.FLOAT), FLOAT_GEMM),
          line(new ClearTemplate(Code.Element.INT), INTEGER_GEMM),
          line(new ClearTemplate(Code.Element.DOUBLE), INTEGER_TUNING),
          pass(Formula.REQUANTIZE, "int", "", "byte", INTEGERS_TO_BYTES),
          pass(Formula.REQUANTIZE_FLOATS, "float", "", "byte", INTEGERS_TO_BYTES),
          pass(Formula.ROUND_TRIP, "int", "", "float", INTEGERS_TO_BYTES),
          pass(Formula.ROUND_TRIP_FLOATS, "float", "", "float", INTEGERS_TO_BYTES),
          pass(Formula.ADD_BYTES, "float", "byte", "byte", INTEGERS_TO_BYTES),
          pass(Formula.TO_INTS, "float", "int", "int", INTEGER_GEMM),
          pass(Formula.RESCALE, "int", "", "float", INTEGERS_TO_FLOATS),
          pass(Formula.RESCALE_FLOATS, "float", "", "float", INTEGERS_TO_FLOATS),
          pass(Formula.DEQUANTIZE, "byte", "", "float", CHAINS),
          pass(Formula.AFFINE, "float", "", "float", CHAINS),
          pass(Formula.QUANTIZE, "float", "", "byte", CHAINS),
          pass(Formula.QUANTIZE_BY_RECIPROCAL, "float", "", "byte", CHAINS),
          pass(Formula.CLAMP, "float", "", "float", CHAINS),
          pass(Formula.RECTIFY, "float", "", "float", CHAINS),
          pass(Formula.ADD, "float", "float", "float", CHAINS, INTEGERS_TO_FLOATS),
          pass(Formula.SUBTRACT, "float", "float", "float", CHAINS),
          pass(Formula.MULTIPLY, "float", "float", "float", CHAINS),
          pass(Formula.DIVIDE, "float", "float", "float", CHAINS),
          pass(Formula.PRELU, "float", "float", "float", CHAINS),
          pass(Formula.LEAKY_RELU, "float", "", "float", CHAINS),
          pass(Formula.HARD_SWISH, "float", "", "float", CHAINS),
          pass(Formula.SILU, "float", "", "float", CHAINS),
          pass(Formula.ERF_START, "float", "", "float", ERF),
          pass(Formula.ERF, "float", "float", "float", ERF),
          pass(Formula.GELU, "float", "float", "float", ERF),
          pass(Formula.SIGMOID, "float", "", "float", SQUASHING),
          pass(Formula.TANH, "float", "", "float", SQUASHING));

  private KernelTable() {}

  private static Line line(Template template, KernelGroup... groups) {
    return new Line(template, List.of(groups));
  }

  private static Line gemm(Family family, int rows, int vectors, int registers, KernelGroup group) {
    return line(new GemmTemplate(family, rows, vectors, registers), group);
  }

  private static Line pass(
      Formula formula, String in, String other, String out, KernelGroup... groups) {
    return line(new PassTemplate(formula, in, other, out), groups);
  }
}
