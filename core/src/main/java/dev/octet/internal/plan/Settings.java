package dev.octet.internal.plan;

import dev.octet.SessionOptions;
import dev.octet.internal.kernel.KernelSet;
import dev.octet.internal.op.Target;

/**
 * How a program is compiled and run.
 *
 * @param literal whether each node runs as written, with no folding or fusion
 */
public record Settings(Target target, int threads, boolean literal) {
  public static Settings of(SessionOptions options) {
    Target target = new Target(KernelSet.of(options.kernels()), options.match(), options.limits());
    return new Settings(target, options.threads(), options.literal());
  }
}
