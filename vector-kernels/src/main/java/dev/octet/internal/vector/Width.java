package dev.octet.internal.vector;

import jdk.incubator.vector.VectorShape;

/** The one vector width of this JVM. Species must be constants, so it is chosen once. */
public final class Width {
  /** The preferred width up to 512, unless the property {@code octet.vectorBits} forces another. */
  public static final int BITS =
      Integer.getInteger(
          "octet.vectorBits", Math.min(VectorShape.preferredShape().vectorBitSize(), 512));

  public static final VectorShape SHAPE = VectorShape.forBitSize(BITS);

  /** AVX-512 and NEON have 32 vector registers, and AVX2 has 16. Any tile is right on either. */
  public static final boolean HAS_32_REGISTERS =
      BITS == 512 || "aarch64".equals(System.getProperty("os.arch"));

  private Width() {}
}
