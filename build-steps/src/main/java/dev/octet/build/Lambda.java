package dev.octet.build;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * What one call site asks of {@link java.lang.invoke.LambdaMetafactory}.
 *
 * @param type the functional interface
 * @param method its abstract method, erased
 * @param instantiated that method's type with the site's type arguments filled in
 */
record Lambda(Type type, Method method, Type instantiated, List<Type> captures, Handle target) {
  /** Serializable lambdas and those with marker interfaces use another factory, and are left. */
  static Optional<Lambda> at(AbstractInsnNode instruction) {
    if (!(instruction instanceof InvokeDynamicInsnNode site)
        || !site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
        || !site.bsm.getName().equals("metafactory")) {
      return Optional.empty();
    }
    return Optional.of(
        new Lambda(
            Type.getReturnType(site.desc),
            new Method(site.name, ((Type) site.bsmArgs[0]).getDescriptor()),
            (Type) site.bsmArgs[2],
            List.of(Type.getArgumentTypes(site.desc)),
            (Handle) site.bsmArgs[1]));
  }

  static boolean isPrimitive(Type type) {
    return type.getSort() < Type.ARRAY;
  }

  /** Loops call such a lambda for each element, so the JIT must be able to inline it alone. */
  boolean isArithmetic() {
    List<Type> parameters = List.of(method.getArgumentTypes());
    return isPrimitive(method.getReturnType())
        && !parameters.isEmpty()
        && parameters.stream().allMatch(Lambda::isPrimitive);
  }

  boolean constructs() {
    return target.getTag() == Opcodes.H_NEWINVOKESPECIAL;
  }

  boolean hasReceiver() {
    return !constructs() && target.getTag() != Opcodes.H_INVOKESTATIC;
  }

  Type owner() {
    return Type.getObjectType(target.getOwner());
  }

  /** Returns what the target takes, beginning with its receiver. */
  List<Type> targetParameters() {
    List<Type> types = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
    if (hasReceiver()) {
      types.add(0, owner());
    }
    return types;
  }

  Type targetResult() {
    return constructs() ? owner() : Type.getReturnType(target.getDesc());
  }
}
