package dev.octet.internal.tools;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/** Tells how long the JVM has spent compiling, which shows whether it is still warming up. */
public final class JitClock {
  private static final boolean AVAILABLE =
      ModuleLayer.boot().findModule("java.management").isPresent();

  private JitClock() {}

  /** Stands still in a runtime that cannot tell, such as the edge image. */
  public static Duration read() {
    CompilationMXBean compiler = AVAILABLE ? ManagementFactory.getCompilationMXBean() : null;
    return compiler != null && compiler.isCompilationTimeMonitoringSupported()
        ? Duration.ofMillis(compiler.getTotalCompilationTime())
        : Duration.ZERO;
  }
}
