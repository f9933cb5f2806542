package dev.octet;

import dev.octet.internal.plan.StepInfo;

/** One step of a {@link Session}: a node of the model, or several that were fused. */
public final class SessionStep {
  private final StepInfo info;
  private final long nanos;

  SessionStep(StepInfo info, long nanos) {
    this.info = info;
    this.nanos = nanos;
  }

  /** Returns the name of the main node behind this step, or of its output if the node has none. */
  public String name() {
    return info.node().name().isEmpty() ? info.node().output(0) : info.node().name();
  }

  /** Returns the operator that runs, such as {@code QLinearConv}. Fused forms may be renamed. */
  public String operator() {
    return info.node().type();
  }

  /** Returns whether it computes on quantized integers. */
  public boolean isInteger() {
    return info.integer();
  }

  /** Returns its multiply-adds, or zero if it is no product or its shapes are not known yet. */
  public long multiplyAdds() {
    return info.multiplyAdds();
  }

  /** Returns the time it took in {@link Session#profile}, and zero elsewhere. */
  public long nanos() {
    return nanos;
  }

  @Override
  public String toString() {
    return operator() + " " + name();
  }
}
