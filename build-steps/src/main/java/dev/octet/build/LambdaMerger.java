package dev.octet.build;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Replaces lambdas with a few classes in each package. A JVM otherwise generates a class for each
 * lambda that it meets, and meets some 550 before its first result. A class file for each would
 * load hardly faster, and would not fit the JAR.
 */
final class LambdaMerger {
  private final Map<String, ClassNode> classes = new TreeMap<>();
  private final Map<String, List<MergedClass>> mergedByPackage = new TreeMap<>();

  private LambdaMerger() {}

  /** Takes class files by their internal names, and returns them changed, with the new ones. */
  static Map<String, byte[]> merge(Map<String, byte[]> files) {
    LambdaMerger merger = new LambdaMerger();
    files.forEach(
        (name, bytes) -> {
          ClassNode node = new ClassNode();
          new ClassReader(bytes).accept(node, 0);
          merger.classes.put(name, node);
        });
    for (ClassNode host : merger.classes.values()) {
      host.methods.forEach(method -> merger.replaceSites(packageOf(host.name), method));
    }
    Map<String, byte[]> changed = new TreeMap<>();
    merger.classes.forEach(
        (name, node) -> {
          ClassWriter out = new ClassWriter(0);
          node.accept(out);
          changed.put(name, out.toByteArray());
        });
    merger.mergedByPackage.values().stream()
        .flatMap(List::stream)
        .forEach(merged -> changed.put(merged.name(), merged.toBytes()));
    return changed;
  }

  private void replaceSites(String home, MethodNode method) {
    int stack = method.maxStack;
    for (AbstractInsnNode site : method.instructions.toArray()) {
      Lambda lambda = Lambda.at(site).orElse(null);
      if (lambda != null
          && !lambda.isArithmetic()
          && seesTypes(home, lambda)
          && openTarget(lambda)) {
        method.instructions.insert(site, classFor(home, lambda).add(lambda));
        method.instructions.remove(site);
        method.maxStack = stack + 1;
      }
    }
  }

  private MergedClass classFor(String home, Lambda lambda) {
    List<MergedClass> known = mergedByPackage.computeIfAbsent(home, key -> new ArrayList<>());
    for (MergedClass merged : known) {
      if (merged.accepts(lambda)) {
        return merged;
      }
    }
    known.add(new MergedClass(home + "Lambdas$" + known.size()));
    return known.get(known.size() - 1);
  }

  private boolean seesTypes(String home, Lambda lambda) {
    List<Type> named = lambda.targetParameters();
    named.addAll(List.of(lambda.owner(), lambda.type(), lambda.method().getReturnType()));
    return named.stream()
        .map(type -> type.getSort() == Type.ARRAY ? type.getElementType() : type)
        .map(type -> Optional.ofNullable(classes.get(type.getInternalName())))
        .flatMap(Optional::stream)
        .allMatch(node -> (node.access & ACC_PUBLIC) != 0 || packageOf(node.name).equals(home));
  }

  /** Makes a private target visible in its package, and returns whether the call can move there. */
  private boolean openTarget(Lambda lambda) {
    ClassNode owner = classes.get(lambda.target().getOwner());
    if (owner == null) {
      return true;
    }
    MethodNode target =
        owner.methods.stream()
            .filter(method -> method.name.equals(lambda.target().getName()))
            .filter(method -> method.desc.equals(lambda.target().getDesc()))
            .findAny()
            .orElse(null);
    if (target == null || (target.access & ACC_PRIVATE) == 0) {
      return target != null && (target.access & ACC_PROTECTED) == 0;
    }
    boolean isInInterface = (owner.access & ACC_INTERFACE) != 0;
    // A subclass's method of the same name would come to override it.
    if (lambda.hasReceiver() && (owner.access & ACC_FINAL) == 0) {
      return false;
    }
    // An interface has no methods for its package alone, and compilers overlook synthetic ones.
    target.access = target.access & ~ACC_PRIVATE | (isInInterface ? ACC_PUBLIC | ACC_SYNTHETIC : 0);
    return true;
  }

  private static String packageOf(String name) {
    return name.substring(0, name.lastIndexOf('/') + 1);
  }
}
