package dev.octet.internal.kernel.micro;

import dev.octet.internal.op.Tiles;
import org.jspecify.annotations.Nullable;

/** The micro-kernels in plain Java, on as many columns at a time as a vector of some width has. */
public final class PortableMicroKernels implements MicroKernels {
  public static final MicroKernels WIDEST = new PortableMicroKernels(MOST_LANES);

  private final int lanes;

  private final PassKernel[] passes = new PassKernel[Formula.values().length];
  private final CopyKernel[] copies;
  private final DepthwiseKernel depthwise = new Depthwise();
  private final DepthwiseKernel inFours = new DepthwiseInFours();

  public PortableMicroKernels(int lanes) {
    this.lanes = lanes;
    copies = new CopyKernel[] {new Copy(lanes), new Copy(2 * lanes)};
    for (Formula formula : Formula.values()) {
      passes[formula.ordinal()] = new PortablePasses(formula);
    }
  }

  @Override
  public int lanes() {
    return lanes;
  }

  @Override
  public PassKernel pass(Formula formula) {
    return passes[formula.ordinal()];
  }

  @Override
  public CopyKernel copy(boolean fromBytes, int vectors) {
    return copies[vectors - 1];
  }

  /** Scalar code gains nothing from runs of taps, and callers give it none. */
  @Override
  public DepthwiseKernel depthwise(DepthwiseKernel.Taps taps) {
    return taps == DepthwiseKernel.Taps.IN_FOURS ? inFours : depthwise;
  }

  @Override
  public NibbleKernel nibbles(NibbleKernel.Kind kind) {
    return new PortableNibbles.Direct(lanes);
  }

  @Override
  public NibbleScaleKernel nibbleScales(NibbleScaleKernel.Kind kind) {
    return new PortableNibbles.Scale(kind, lanes);
  }

  @Override
  public FieldKernel fields(FieldKernel.Kind kind) {
    return new PortableNibbles.Fields(kind, lanes);
  }

  @Override
  public @Nullable Tiles tiles() {
    return null;
  }

  private static final class Copy extends CopyKernel {
    private final int width;

    Copy(int width) {
      this.width = width;
    }

    @Override
    public void run(
        Object in,
        int inAt,
        int inLine,
        int inStep,
        int mask,
        int zeroPoint,
        int lines,
        int count,
        float[] out,
        int outAt,
        int outLine,
        int outStep) {
      for (int line = 0; line < lines; line++) {
        for (int i = 0; i < count; i++) {
          int from = inAt + line * inLine + i * inStep;
          int to = outAt + line * outLine + i * outStep;
          if (in instanceof byte[] bytes) {
            widen(bytes, from, mask, zeroPoint, out, to);
          } else {
            System.arraycopy(in, from, out, to, width);
          }
        }
      }
    }

    /** Going through the bits is quicker than a conversion, which waits for its register. */
    private void widen(byte[] in, int from, int mask, int zeroPoint, float[] out, int to) {
      int shift = Rounding.ROUNDER_BITS - zeroPoint;
      for (int i = 0; i < width; i++) {
        out[to + i] = Float.intBitsToFloat((in[from + i] & mask) + shift) - Rounding.ROUNDER;
      }
    }
  }

  private final class Depthwise extends DepthwiseKernel {
    @Override
    public void run(
        float[] buffer,
        int[] tiles,
        int tileCount,
        int[] offsets,
        int taps,
        int weightsAt,
        int shift) {
      for (int tile = 0; tile < tileCount; tile++) {
        for (int lane = 0; lane < lanes; lane++) {
          sum(
              buffer,
              tiles[2 * tile] + shift + lane,
              offsets,
              taps,
              weightsAt + lane,
              tiles[2 * tile + 1] + shift + lane);
        }
      }
    }

    private void sum(float[] buffer, int start, int[] offsets, int taps, int weightsAt, int to) {
      int pixel = 2 * lanes;
      float s0 = 0;
      float s1 = 0;
      float s2 = 0;
      float s3 = 0;
      float s4 = 0;
      float s5 = 0;
      float s6 = 0;
      for (int tap = 0; tap < taps; tap++) {
        float w = buffer[weightsAt + tap * lanes];
        int at = start + offsets[tap];
        s0 += w * buffer[at];
        s1 += w * buffer[at + pixel];
        s2 += w * buffer[at + 2 * pixel];
        s3 += w * buffer[at + 3 * pixel];
        s4 += w * buffer[at + 4 * pixel];
        s5 += w * buffer[at + 5 * pixel];
        s6 += w * buffer[at + 6 * pixel];
      }
      buffer[to] = s0;
      buffer[to + pixel] = s1;
      buffer[to + 2 * pixel] = s2;
      buffer[to + 3 * pixel] = s3;
      buffer[to + 4 * pixel] = s4;
      buffer[to + 5 * pixel] = s5;
      buffer[to + 6 * pixel] = s6;
    }
  }

  private final class DepthwiseInFours extends DepthwiseKernel {
    @Override
    public void run(
        float[] buffer,
        int[] tiles,
        int tileCount,
        int[] offsets,
        int taps,
        int weightsAt,
        int shift) {
      for (int tile = 0; tile < tileCount; tile++) {
        for (int i = 0; i < PIXELS * lanes; i++) {
          int at = shift + i + i / lanes * lanes;
          float sum = 0;
          for (int tap = 0; tap < taps; ) {
            float group = -0f;
            for (int end = tap + Math.min(4, taps - tap); tap < end; tap++) {
              group +=
                  buffer[weightsAt + tap * lanes + i % lanes]
                      * buffer[tiles[2 * tile] + offsets[tap] + at];
            }
            sum += group;
          }
          buffer[tiles[2 * tile + 1] + at] = sum;
        }
      }
    }
  }
}
