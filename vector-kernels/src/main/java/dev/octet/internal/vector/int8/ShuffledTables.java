package dev.octet.internal.vector.int8;

import static dev.octet.internal.vector.Species.BYTE;
import static dev.octet.internal.vector.Species.BYTES;
import static dev.octet.internal.vector.Species.STRIP;

import dev.octet.internal.kernel.warmup.KernelWarmUp;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShuffle;

/**
 * Looks bytes up in a table of 256 with four shuffles, where a vector holds 64.
 *
 * <p>That is seven times as quick as plain Java if the CPU shuffles bytes across the whole vector,
 * as with AVX-512 VBMI, and far slower if not. Java does not tell which, so it serves only once it
 * has been timed.
 */
final class ShuffledTables {
  private static final int QUARTER = 64;
  private static final int TRIAL_BYTES = 4096;

  /** Plain Java takes longer for a trial on any CPU. */
  private static final long QUICK_NANOS = 800;

  /** HotSpot asks for more than its usual 5,000 calls while its compilers are busy. */
  private static final int ROUNDS = 12;

  private static final int PROFILED_CALLS = 3000;
  private static final int EMPTY_CALLS = 4000;
  private static final long PAUSE_NANOS = 3_000_000;

  private static final Class<? extends VectorShuffle<Byte>> SHUFFLE = shuffleClass();

  private static volatile boolean areQuick;

  private ShuffledTables() {}

  @SuppressWarnings("unchecked") // The class is that of a shuffle of bytes.
  private static Class<? extends VectorShuffle<Byte>> shuffleClass() {
    return (Class<? extends VectorShuffle<Byte>>) BYTES.iotaShuffle(0, 1, true).getClass();
  }

  /** Returns how many of some bytes {@link #lookUp} should take. */
  static int share(int count) {
    return areQuick ? count & -STRIP : 0;
  }

  /** The usual warm-up would wait in vain on a CPU that cannot run the kernel quickly. */
  static List<KernelWarmUp> warmUps() {
    return STRIP == QUARTER
        ? List.of(new KernelWarmUp("tables", trips -> {}, ShuffledTables::tryOut))
        : List.of();
  }

  /** Warms the kernel up and times it. If the JIT is not done by then, a later call may succeed. */
  private static void tryOut() {
    if (areQuick) {
      return;
    }
    // JDK 17 allocates each shuffle unless its profile shows that this check never fails.
    VectorShuffle<Byte> valid = BYTES.iotaShuffle(0, 1, true);
    for (int call = 0; call < PROFILED_CALLS; call++) {
      valid = valid.checkIndexes();
    }
    byte[] bytes = new byte[TRIAL_BYTES];
    for (int round = 0; round < ROUNDS && !areQuick; round++) {
      nanos(bytes, 2 * STRIP);
      // A whole trial would take milliseconds before the kernel is compiled.
      areQuick = nanos(bytes, STRIP) < QUICK_NANOS && nanos(bytes, TRIAL_BYTES) < QUICK_NANOS;
      for (int call = 0; call < EMPTY_CALLS; call++) {
        // The kernels' shared test must not come to expect empty calls.
        KernelWarmUp.isEmpty(call);
        KernelWarmUp.isEmpty(call);
        lookUp(bytes, bytes, 0, bytes, 0, 0);
      }
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  private static long nanos(byte[] bytes, int count) {
    long start = System.nanoTime();
    lookUp(bytes, bytes, 0, bytes, 0, count);
    return System.nanoTime() - start;
  }

  static void lookUp(byte[] table, byte[] in, int from, byte[] out, int to, int count) {
    if (KernelWarmUp.isEmpty(count)) {
      return;
    }
    ByteVector first = BYTE.cast(BYTES.fromArray(table, 0));
    ByteVector second = BYTE.cast(BYTES.fromArray(table, QUARTER));
    ByteVector third = BYTE.cast(BYTES.fromArray(table, 2 * QUARTER));
    ByteVector fourth = BYTE.cast(BYTES.fromArray(table, 3 * QUARTER));
    ByteVector zero = BYTE.cast(ByteVector.zero(BYTES));
    for (int i = 0; i < count; i += STRIP) {
      ByteVector index = BYTE.cast(BYTES.fromArray(in, from + i));
      VectorShuffle<Byte> within =
          SHUFFLE.cast(BYTE.cast(index.and((byte) (QUARTER - 1))).toShuffle());
      VectorMask<Byte> isOdd = BYTE.cast(index.add(index)).compare(VectorOperators.LT, zero);
      ByteVector lower =
          BYTE.cast(
              BYTE.cast(first.rearrange(within)).blend(BYTE.cast(second.rearrange(within)), isOdd));
      ByteVector upper =
          BYTE.cast(
              BYTE.cast(third.rearrange(within)).blend(BYTE.cast(fourth.rearrange(within)), isOdd));
      BYTE.cast(lower.blend(upper, index.compare(VectorOperators.LT, zero))).intoArray(out, to + i);
    }
  }
}
