package dev.octet.internal.op.traits;

import dev.octet.Limits;
import dev.octet.Match;
import dev.octet.internal.kernel.KernelSet;
import dev.octet.internal.kernel.f32.FloatKernels;
import dev.octet.internal.kernel.int8.Int8Kernels;
import dev.octet.internal.kernel.warmup.KernelGroup;
import dev.octet.internal.op.Target;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The portable kernels, noting which are called. They have no integer micro-kernels, so for those
 * it can only note which algorithm asks whether there are any.
 */
final class KernelRecorder {
  private final Set<KernelGroup> uses = EnumSet.noneOf(KernelGroup.class);

  private KernelRecorder() {}

  static Set<KernelGroup> usesOf(List<Sample> samples) {
    KernelRecorder recorder = new KernelRecorder();
    KernelSet portable = KernelSet.PORTABLE;
    KernelSet kernels =
        new KernelSet(
            "recording",
            recorder.around(Int8Kernels.class, portable.int8()),
            recorder.around(FloatKernels.class, portable.f32()),
            portable.warmUps());
    samples.forEach(sample -> sample.run(new Target(kernels, Match.AVX512, Limits.defaults())));
    return recorder.uses;
  }

  private <T> T around(Class<T> type, Object real) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              use(method, arguments).ifPresent(uses::add);
              Object result = method.invoke(real, arguments);
              return result != null && method.getReturnType().isInterface()
                  ? around(method.getReturnType(), result)
                  : result;
            }));
  }

  private static Optional<KernelGroup> use(Method method, Object[] arguments) {
    String owner = method.getDeclaringClass().getSimpleName();
    return Optional.ofNullable(
        switch (owner + "." + method.getName()) {
          case "GemmKernels.multiply" -> KernelGroup.FLOAT_GEMM;
          case "WindowKernels.sumNineRows", "WindowKernels.addFourRows" ->
              KernelGroup.FLOAT_WINDOWS;
          case "FunctionKernels.erf", "FunctionKernels.gelu" -> KernelGroup.ERF;
          case "FunctionKernels.sigmoid", "FunctionKernels.tanh" -> KernelGroup.SQUASHING;
          case "FunctionKernels.exp" -> KernelGroup.SOFTMAX;
          case "RowKernels.normalize", "RowKernels.runningMoments" -> KernelGroup.NORMALIZATION;
          case "MicroKernels.pass" ->
              arguments[0].toString().startsWith("RESCALE")
                  ? KernelGroup.INTEGERS_TO_FLOATS
                  : KernelGroup.INTEGERS_TO_BYTES;
          case "MicroKernels.depthwise" -> KernelGroup.INTEGER_DEPTHWISE;
          case "Int8Kernels.multiply" -> KernelGroup.BYTE_MULTIPLICATION;
          case "Int8Kernels.lookUp" -> KernelGroup.TABLES;
          case "Int8Kernels.gemm" -> integerAlgorithm();
          case "BlockKernels.roundToPairs" -> KernelGroup.NIBBLES;
          case "RowKernels.weighRows" -> KernelGroup.ONE_QUERY;
          case "RowKernels.rotate" -> KernelGroup.ROTATION;
          case "BlockKernels.accumulate" -> KernelGroup.BLOCKED_WEIGHTS;
          default -> null;
        });
  }

  private static KernelGroup integerAlgorithm() {
    String caller =
        Arrays.stream(new Throwable().getStackTrace())
            .map(StackTraceElement::getClassName)
            .filter(name -> name.startsWith(Int8Kernels.class.getPackageName()))
            .findFirst()
            .orElseThrow();

    return caller.contains("Winograd") ? KernelGroup.INTEGER_WINOGRAD : KernelGroup.INTEGER_GEMM;
  }
}
