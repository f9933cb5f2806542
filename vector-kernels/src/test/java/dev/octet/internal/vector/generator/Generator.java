package dev.octet.internal.vector.generator;

import dev.octet.internal.kernel.int8.Accumulators;
import dev.octet.internal.kernel.int8.Int8GemmKernels;
import dev.octet.internal.kernel.int8.PackedDoubleKernels;
import dev.octet.internal.kernel.micro.ClearKernel;
import dev.octet.internal.kernel.micro.CopyKernel;
import dev.octet.internal.kernel.micro.DepthwiseKernel;
import dev.octet.internal.kernel.micro.FieldKernel;
import dev.octet.internal.kernel.micro.FloatBits;
import dev.octet.internal.kernel.micro.FloatTiles;
import dev.octet.internal.kernel.micro.Formula;
import dev.octet.internal.kernel.micro.GemmKernel;
import dev.octet.internal.kernel.micro.MicroKernel;
import dev.octet.internal.kernel.micro.NibbleKernel;
import dev.octet.internal.kernel.micro.NibbleScaleKernel;
import dev.octet.internal.kernel.micro.Pass;
import dev.octet.internal.kernel.micro.PassKernel;
import dev.octet.internal.kernel.micro.Rounding;
import dev.octet.internal.kernel.micro.SampleOperands;
import dev.octet.internal.kernel.warmup.KernelGroup;
import dev.octet.internal.kernel.warmup.KernelWarmUp;
import dev.octet.internal.math.FloatFunctions;
import dev.octet.internal.vector.Species;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorOperators;

/** Writes a class for each line of the {@link KernelTable}, and their index. */
final class Generator {
  /** Where the classes go, from the module's folder. */
  static final Path FOLDER = Path.of("src/main/java/dev/octet/internal/vector/generated");

  private static final String HEADER =
      """
      // Generated from KernelTable.java; docs/kernels.md says how. Do not edit.
      package dev.octet.internal.vector.generated;

      """;

  /** What generated code may name, besides the constants of {@link Species}. */
  private static final List<Class<?>> TYPES =
      List.of(
          Accumulators.class,
          Int8GemmKernels.class,
          PackedDoubleKernels.class,
          ClearKernel.class,
          CopyKernel.class,
          DepthwiseKernel.class,
          FloatBits.class,
          FloatTiles.class,
          Formula.class,
          GemmKernel.class,
          MicroKernel.class,
          FieldKernel.class,
          NibbleKernel.class,
          NibbleScaleKernel.class,
          Pass.class,
          PassKernel.class,
          Rounding.class,
          SampleOperands.class,
          KernelGroup.class,
          KernelWarmUp.class,
          FloatFunctions.class,
          FloatFunctions.Erf.class,
          FloatFunctions.Sigmoid.class,
          FloatFunctions.Tanh.class,
          List.class,
          ByteVector.class,
          DoubleVector.class,
          FloatVector.class,
          IntVector.class,
          ShortVector.class,
          VectorOperators.class);

  private Generator() {}

  /** Returns each file's name and text. */
  static Map<String, String> files() {
    Map<String, String> files = new TreeMap<>();
    for (KernelTable.Line line : KernelTable.LINES) {
      files.put(line.template().name() + ".java", withImports(kernel(line.template())));
    }
    files.put("GeneratedKernels.java", withImports(index()));
    return files;
  }

  static String camelCase(Enum<?> constant) {
    return Pattern.compile("_")
        .splitAsStream(constant.name())
        .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
        .collect(Collectors.joining());
  }

  private static String kernel(Template template) {
    String constructor =
        template.superArguments().isEmpty()
            ? ""
            : "  %s() {\n    super(%s);\n  }\n\n"
                .formatted(template.name(), template.superArguments());
    String helpers =
        template.helpers().entrySet().stream()
            .map(
                helper ->
                    "  private static void %s(%s) {\n%s  }\n\n"
                        .formatted(helper.getKey(), template.parameters(), text(helper.getValue())))
            .collect(Collectors.joining());
    return """
        /** %s */
        final class %s extends %s {
        %s  @Override
          public void run(%s) {
        %s  }

        %s  @Override
          public void warmUp(SampleOperands s, int[] trips) {
            for (int n : trips) {
              run(%s);
            }
          }
        }
        """
        .formatted(
            template.summary(),
            template.name(),
            template.base().getSimpleName(),
            constructor,
            template.parameters(),
            text(template.body()),
            helpers,
            String.join(");\n      run(", template.warmUpArguments()));
  }

  private static String text(Code code) {
    return String.join("\n", code.lines()).indent(4);
  }

  private static String index() {
    return """
        /** Finds the generated kernels. Each is loaded only when it is first asked for. */
        public final class GeneratedKernels {
          private GeneratedKernels() {}

        %s%s%s%s%s%s%s%s%s}
        """
        .formatted(
            finder(PassKernel.class, "pass(Formula key)"),
            finder(DepthwiseKernel.class, "depthwise(DepthwiseKernel.Taps key)"),
            finder(NibbleKernel.class, "nibbles(NibbleKernel.Kind key)"),
            finder(NibbleScaleKernel.class, "nibbleScales(NibbleScaleKernel.Kind key)"),
            finder(FieldKernel.class, "fields(FieldKernel.Kind key)"),
            finder(CopyKernel.class, "copy(String key)"),
            finder(ClearKernel.class, "clear(String key)"),
            lister(
                "GemmKernel",
                "gemm(GemmKernel.Family key",
                GemmKernel.Family.values(),
                (line, family) ->
                    line.template() instanceof GemmTemplate gemm && gemm.family() == family),
            lister(
                "MicroKernel",
                "group(KernelGroup key",
                KernelGroup.values(),
                (line, group) -> line.groups().contains(group)))
        .replace("\n\n}", "\n}");
  }

  private static String finder(Class<?> base, String signature) {
    String cases =
        KernelTable.LINES.stream()
            .map(KernelTable.Line::template)
            .filter(template -> template.base() == base)
            .map(template -> "case %s -> new %s();\n".formatted(template.key(), template.name()))
            .collect(Collectors.joining());
    String rest =
        signature.contains("String") ? "default -> throw new IllegalArgumentException(key);\n" : "";
    return method(base.getSimpleName() + " " + signature, cases + rest);
  }

  private static <K> String lister(
      String type, String signature, K[] keys, BiPredicate<KernelTable.Line, K> belongs) {
    StringBuilder cases = new StringBuilder();
    for (K key : keys) {
      List<Template> members =
          KernelTable.LINES.stream()
              .filter(line -> belongs.test(line, key))
              .map(KernelTable.Line::template)
              .toList();
      String many = list(members, 32);
      String few = list(members, 16);
      cases.append(
          "case %s -> %s;\n"
              .formatted(
                  key,
                  many.equals(few) ? few : "has32Registers\n    ? " + many + "\n    : " + few));
    }
    return method(
        "List<%s> %s, boolean has32Registers)".formatted(type, signature), cases.toString());
  }

  private static String list(List<Template> templates, int registers) {
    return templates.stream()
        .filter(
            template -> !(template instanceof GemmTemplate gemm) || gemm.registers() == registers)
        .map(template -> "new " + template.name() + "()")
        .collect(Collectors.joining(", ", "List.of(", ")"));
  }

  private static String method(String signature, String cases) {
    return "  public static %s {\n    return switch (key) {\n%s    };\n  }\n\n"
        .formatted(signature, cases.indent(6));
  }

  private static String withImports(String code) {
    Set<String> words =
        Pattern.compile("(?<![\\w.])\\w+")
            .matcher(code.substring(code.indexOf('\n')))
            .results()
            .map(MatchResult::group)
            .collect(Collectors.toSet());
    Stream<String> constants =
        Arrays.stream(Species.class.getFields())
            .map(Field::getName)
            .filter(name -> words.contains(name) && !code.contains("case " + name))
            .map(name -> "import static %s.%s;\n".formatted(Species.class.getName(), name));
    Stream<String> types =
        TYPES.stream()
            .filter(type -> words.contains(type.getSimpleName()))
            .map(type -> "import %s;\n".formatted(type.getCanonicalName()));
    return HEADER
        + Stream.concat(constants.sorted(), types.sorted()).collect(Collectors.joining())
        + "\n"
        + code;
  }
}
