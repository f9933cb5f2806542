package dev.octet.internal.cli;

/** Adds the incubating vector module to a JVM that was started without it. */
final class VectorModule {
  private static final String NAME = "jdk.incubator.vector";

  private VectorModule() {}

  /**
   * A manifest cannot say --add-modules, but it can export the JDK's own loader of modules.
   *
   * @return whether the module is there now; if not, the kernel probe tells the user what to do
   */
  static boolean load() {
    if (ModuleLayer.boot().findModule(NAME).isPresent()) {
      return true;
    }
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, NAME);
      return true;
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }
}
