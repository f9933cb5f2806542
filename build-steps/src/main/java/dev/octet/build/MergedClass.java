package dev.octet.build;

import static dev.octet.build.Lambda.isPrimitive;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.BIPUSH;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.V17;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * One class that stands for many lambdas of one interface in one package. An instance holds its
 * lambda's number and captured values, and the interface's method switches on the number.
 */
final class MergedClass {
  /** The JIT refuses a method of 8,000 bytes, and this many cases stay far below. */
  private static final int MOST_LAMBDAS = 64;

  private static final Type OBJECT = Type.getType(Object.class);
  private static final Type CHARACTER = Type.getType(Character.class);
  private static final String NUMBER = "number";

  private final Type self;
  private final List<Lambda> lambdas = new ArrayList<>();

  MergedClass(String name) {
    self = Type.getObjectType(name);
  }

  String name() {
    return self.getInternalName();
  }

  boolean accepts(Lambda lambda) {
    Lambda first = lambdas.get(0);
    return lambdas.size() < MOST_LAMBDAS
        && first.type().equals(lambda.type())
        && first.method().equals(lambda.method());
  }

  /**
   * Returns the instructions that replace the lambda's call site; they need one more stack slot.
   */
  InsnList add(Lambda lambda) {
    InsnList site = new InsnList();
    site.add(new IntInsnNode(BIPUSH, lambdas.size()));
    site.add(new MethodInsnNode(INVOKESTATIC, name(), "of", descriptor(lambda.type(), lambda)));
    lambdas.add(lambda);
    return site;
  }

  byte[] toBytes() {
    ClassWriter out = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    String[] interfaces = {lambdas.get(0).type().getInternalName()};
    out.visit(
        V17, ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC, name(), null, "java/lang/Object", interfaces);
    Map<String, Type> fields = new LinkedHashMap<>(Map.of(NUMBER, Type.INT_TYPE));
    Set<String> factories = new LinkedHashSet<>();
    for (Lambda lambda : lambdas) {
      for (int i = 0; i < lambda.captures().size(); i++) {
        fields.put(field(lambda, i), erased(lambda.captures().get(i)));
      }
      if (factories.add(descriptor(lambda.type(), lambda))) {
        writeConstructor(out, lambda);
        writeFactory(out, lambda);
      }
    }
    // Final, as the JDK's own are, so that a lambda is safe to share without a lock.
    fields.forEach(
        (name, type) ->
            out.visitField(ACC_PRIVATE | ACC_FINAL, name, type.getDescriptor(), null, null));
    writeSwitch(out);
    return out.toByteArray();
  }

  private static Type erased(Type type) {
    return isPrimitive(type) ? type : OBJECT;
  }

  /** Lambdas share fields: each uses the first few of every kind. */
  private static String field(Lambda lambda, int capture) {
    Type kind = erased(lambda.captures().get(capture));
    long earlier =
        lambda.captures().stream().limit(capture).filter(type -> erased(type).equals(kind)).count();
    return kind.getDescriptor().substring(0, 1) + earlier;
  }

  /** Describes a method that takes the captured values and then the number. */
  private static String descriptor(Type result, Lambda lambda) {
    Stream<Type> captures = lambda.captures().stream().map(MergedClass::erased);
    return Type.getMethodDescriptor(
        result, Stream.concat(captures, Stream.of(Type.INT_TYPE)).toArray(Type[]::new));
  }

  private static Method constructor(Lambda lambda) {
    return new Method("<init>", descriptor(Type.VOID_TYPE, lambda));
  }

  private void writeConstructor(ClassWriter out, Lambda lambda) {
    GeneratorAdapter code = new GeneratorAdapter(ACC_PRIVATE, constructor(lambda), null, null, out);
    code.loadThis();
    code.invokeConstructor(OBJECT, new Method("<init>", "()V"));
    Type[] parameters = code.getArgumentTypes();
    for (int i = 0; i < parameters.length; i++) {
      code.loadThis();
      code.loadArg(i);
      code.putField(self, i == parameters.length - 1 ? NUMBER : field(lambda, i), parameters[i]);
    }
    code.returnValue();
    code.endMethod();
  }

  private void writeFactory(ClassWriter out, Lambda lambda) {
    Method factory = new Method("of", descriptor(lambda.type(), lambda));
    GeneratorAdapter code = new GeneratorAdapter(ACC_STATIC, factory, null, null, out);
    code.newInstance(self);
    code.dup();
    code.loadArgs();
    code.invokeConstructor(self, constructor(lambda));
    code.returnValue();
    code.endMethod();
  }

  private void writeSwitch(ClassWriter out) {
    GeneratorAdapter code =
        new GeneratorAdapter(ACC_PUBLIC, lambdas.get(0).method(), null, null, out);
    Label[] cases = Stream.generate(Label::new).limit(lambdas.size()).toArray(Label[]::new);
    code.loadThis();
    code.getField(self, NUMBER, Type.INT_TYPE);
    code.visitTableSwitchInsn(0, cases.length - 1, cases[0], cases);
    for (int i = 0; i < cases.length; i++) {
      code.mark(cases[i]);
      writeCase(code, lambdas.get(i));
    }
    code.endMethod();
  }

  private void writeCase(GeneratorAdapter code, Lambda lambda) {
    if (lambda.constructs()) {
      code.newInstance(lambda.owner());
      code.dup();
    }
    List<Type> wanted = lambda.targetParameters();
    int captures = lambda.captures().size();
    for (int i = 0; i < captures; i++) {
      Type given = lambda.captures().get(i);
      code.loadThis();
      code.getField(self, field(lambda, i), erased(given));
      convert(code, given, wanted.get(i));
    }
    for (int i = captures; i < wanted.size(); i++) {
      code.loadArg(i - captures);
      convert(code, lambda.instantiated().getArgumentTypes()[i - captures], wanted.get(i));
    }
    Handle target = lambda.target();
    code.visitMethodInsn(
        opcode(lambda),
        target.getOwner(),
        target.getName(),
        target.getDesc(),
        target.isInterface());
    // A return drops whatever is left on the stack.
    if (!code.getReturnType().equals(Type.VOID_TYPE)) {
      convert(code, lambda.targetResult(), code.getReturnType());
    }
    code.returnValue();
  }

  private static int opcode(Lambda lambda) {
    if (!lambda.hasReceiver()) {
      return lambda.constructs() ? INVOKESPECIAL : INVOKESTATIC;
    }
    return lambda.target().isInterface() ? INVOKEINTERFACE : INVOKEVIRTUAL;
  }

  /**
   * Casts even where it is not needed, or the verifier would load both classes to find that out.
   */
  private static void convert(GeneratorAdapter code, Type from, Type to) {
    if (isPrimitive(from) && isPrimitive(to)) {
      code.cast(from, to);
    } else if (from.equals(CHARACTER) && isPrimitive(to)) {
      code.unbox(Type.CHAR_TYPE);
      code.cast(Type.CHAR_TYPE, to);
    } else if (isPrimitive(to)) {
      code.unbox(to);
    } else {
      code.valueOf(from);
      code.checkCast(to);
    }
  }
}
