package dev.octet;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a {@link Session} runs. Instances are immutable. */
public final class SessionOptions {
  private static final int MOST_THREADS = 1024;

  private final int threads;
  private final Kernels kernels;
  private final boolean literal;
  private final Match match;
  private final Limits limits;
  private final @Nullable Duration timeLimit;

  private SessionOptions(
      int threads,
      Kernels kernels,
      boolean literal,
      Match match,
      Limits limits,
      @Nullable Duration timeLimit) {
    this.threads = threads;
    this.kernels = Objects.requireNonNull(kernels);
    this.literal = literal;
    this.match = Objects.requireNonNull(match);
    this.limits = Objects.requireNonNull(limits);
    this.timeLimit = timeLimit;
  }

  /**
   * Returns all cores, the fastest kernels, ONNX Runtime's fused AVX-512 bits, and no time limit.
   */
  public static SessionOptions defaults() {
    int cores = Math.min(Runtime.getRuntime().availableProcessors(), MOST_THREADS);
    return new SessionOptions(cores, Kernels.AUTO, false, Match.AVX512, Limits.defaults(), null);
  }

  /** Sets how many threads, the caller included, share one run. It changes no bit. */
  public SessionOptions withThreads(int count) {
    if (count < 1 || count > MOST_THREADS) {
      throw new OctetException(
          "the number of threads must be from 1 to " + MOST_THREADS + ", not " + count);
    }
    return new SessionOptions(count, kernels, literal, match, limits, timeLimit);
  }

  /** Chooses the kernels. It changes no bit. */
  public SessionOptions withKernels(Kernels choice) {
    return new SessionOptions(threads, choice, literal, match, limits, timeLimit);
  }

  /**
   * Runs each node as written, with no folding or fusion, as ONNX Runtime's {@code NO_OPT} does.
   */
  public SessionOptions withLiteral(boolean asWritten) {
    return new SessionOptions(threads, kernels, asWritten, match, limits, timeLimit);
  }

  /** Chooses which of ONNX Runtime's orders of float sums to reproduce. */
  public SessionOptions withMatch(Match order) {
    return new SessionOptions(threads, kernels, literal, order, limits, timeLimit);
  }

  /** Sets the bounds on what the model may demand. */
  public SessionOptions withLimits(Limits bounds) {
    return new SessionOptions(threads, kernels, literal, match, bounds, timeLimit);
  }

  /** Makes each run that takes longer fail with {@link OctetException.Kind#CANCELLED}. */
  public SessionOptions withTimeLimit(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new OctetException("the time limit must be positive, not " + limit);
    }
    return new SessionOptions(threads, kernels, literal, match, limits, limit);
  }

  /** Returns how many threads share one run. */
  public int threads() {
    return threads;
  }

  /** Returns the choice of kernels. */
  public Kernels kernels() {
    return kernels;
  }

  /** Returns whether each node runs as written. */
  public boolean literal() {
    return literal;
  }

  /** Returns the order of float sums. */
  public Match match() {
    return match;
  }

  /** Returns the bounds on what the model may demand. */
  public Limits limits() {
    return limits;
  }

  /** Returns the time limit for one run, if there is one. */
  public Optional<Duration> timeLimit() {
    return Optional.ofNullable(timeLimit);
  }
}
