package dev.octet.build;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes every vector kernel too long for C2 to inline, with instructions that do nothing.
 *
 * <p>Inside a large or deeply nested caller, C2 reaches its limits on inlining before it has seen
 * through the Vector API, and the kernel then allocates its vectors. Which callers it compiles
 * differs from one JVM to the next. The annotation that forbids inlining serves the JDK alone.
 */
public final class PadKernels {
  /** HotSpot's {@code FreqInlineSize}. */
  private static final int LONGEST_INLINED = 325;

  private PadKernels() {}

  /** Takes a folder of classes, and changes them in place. */
  public static void main(String[] arguments) throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(arguments[0]))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        pad(file);
      }
    }
  }

  private static void pad(Path file) throws IOException {
    ClassNode type = new ClassNode();
    new ClassReader(Files.readAllBytes(file)).accept(type, 0);
    boolean isChanged = false;
    for (MethodNode method : type.methods) {
      int missing = isKernel(method) ? LONGEST_INLINED + 1 - size(method) : 0;
      for (int i = 0; i < missing; i++) {
        method.instructions.insert(new InsnNode(Opcodes.NOP));
        isChanged = true;
      }
    }
    if (isChanged) {
      ClassWriter writer = new ClassWriter(0);
      type.accept(writer);
      Files.write(file, writer.toByteArray());
    }
  }

  /** Every kernel begins with the test for an empty call. */
  private static boolean isKernel(MethodNode method) {
    return Arrays.stream(method.instructions.toArray())
        .anyMatch(
            instruction ->
                instruction instanceof MethodInsnNode call
                    && call.owner.endsWith("/KernelWarmUp")
                    && call.name.equals("isEmpty"));
  }

  private static int size(MethodNode method) {
    CodeSizeEvaluator size = new CodeSizeEvaluator(null);
    method.accept(size);
    return size.getMinSize();
  }
}
