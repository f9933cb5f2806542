package dev.octet.internal.quantize.select;

import dev.octet.DataType;
import dev.octet.Quantizer.Format;
import dev.octet.Quantizer.Mode;
import dev.octet.Quantizer.Recovery;
import dev.octet.internal.ir.Node;
import dev.octet.internal.quantize.prepare.Subject;
import dev.octet.internal.quantize.prepare.WeightUse;
import dev.octet.internal.quantize.recipe.Recipe;
import dev.octet.internal.quantize.select.Treatment.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides for each node whether and how it is quantized, and why not. */
public final class Selection {
  private static final String NO_INTEGER_FORM = "it has no integer form";
  private static final String NO_GAIN = "quantizing it would cost accuracy and gain no speed";

  /** These take settings, not data, after their first input. */
  private static final Set<String> ONE_OPERAND =
      Set.of("Resize", "Clip", "Pad", "Dropout", "CastLike");

  /** These only convert values or ask about them. */
  private static final Set<String> NO_ARITHMETIC =
      Set.of("Shape", "Size", "QuantizeLinear", "DequantizeLinear");

  private final Subject subject;
  private final Recipe recipe;
  private final Masks masks;
  private final Map<String, String> unusable;
  private final boolean sparing;
  private final Map<String, Treatment> treatments = new LinkedHashMap<>();
  private final Map<String, String> reasons = new HashMap<>();
  private final Set<String> quantized = new HashSet<>();

  private Selection(Subject subject, Map<String, String> unusable) {
    this.subject = subject;
    this.unusable = unusable;
    recipe = subject.recipe();
    masks = new Masks(subject);
    sparing = recipe.allows(Recovery.SELECT) && !recipe.int8Only();
  }

  /**
   * Chooses what to quantize.
   *
   * @param unusable the tensors that cannot be given a range, each with the reason
   */
  public static Placement choose(Subject subject, Map<String, String> unusable) {
    Selection selection = new Selection(subject, unusable);
    if (subject.recipe().quantizedIo()) {
      selection.quantized.addAll(subject.model().graph().inputNames());
    }
    subject.nodes().stream().filter(selection::computesOnFloats).forEach(selection::consider);
    if (selection.sparing) {
      selection.dropNeedless();
    }
    return new Placement(subject, selection.treatments, selection.reasons, selection.masks);
  }

  private boolean computesOnFloats(Node node) {
    return node.subgraphs().isEmpty()
        && !NO_ARITHMETIC.contains(node.type())
        && values(node).anyMatch(name -> subject.isData(name) && subject.type(name).isFloat());
  }

  private void consider(Node node) {
    Optional<String> obstacle = subject.rules().exclusion(node).or(() -> otherPrecision(node));
    if (obstacle.isPresent()) {
      reasons.put(node.name(), obstacle.get());
      return;
    }
    Treatment treatment = recipe.mode() == Mode.STATIC ? calibrated(node) : uncalibrated(node);
    if (treatment == null) {
      return;
    }
    obstacle = obstacle(node, treatment);
    if (obstacle.isPresent()) {
      reasons.put(node.name(), obstacle.get());
      return;
    }
    treatments.put(node.name(), treatment);
    if (treatment.quantizesOutput()) {
      quantized.addAll(node.outputs());
    }
  }

  private Optional<String> otherPrecision(Node node) {
    return values(node)
        .map(subject::type)
        .filter(type -> type.isFloat() && type != DataType.FLOAT32)
        .findFirst()
        .map(type -> "it works on " + type + ", and only float32 is quantized");
  }

  private Optional<String> obstacle(Node node, Treatment treatment) {
    List<String> needed = new ArrayList<>(treatment.quantizesOutput() ? node.outputs() : List.of());
    treatment.inputs().forEach(input -> needed.add(node.input(input)));
    treatment.weights().forEach(weight -> needed.add(weight.tensor()));
    if (!recipe.int8Only() && needed.stream().anyMatch(masks::touches)) {
      return Optional.of("it carries an attention mask, whose range would erase the scores");
    }
    return needed.stream().map(unusable::get).filter(Objects::nonNull).findFirst();
  }

  private @Nullable Treatment uncalibrated(Node node) {
    List<WeightUse> weights = subject.weights(node);
    boolean dynamic = recipe.mode() == Mode.DYNAMIC;
    if (weights.isEmpty()) {
      return skip(
          node, dynamic ? "dynamic mode quantizes only layers with weights" : "it has no weights");
    }
    if (dynamic && Subject.isProduct(node) && !node.is("ConvTranspose")) {
      return Treatment.ofWeights(Kind.DYNAMIC, weights);
    }
    return weightsOnly(node, weights);
  }

  private Treatment weightsOnly(Node node, List<WeightUse> weights) {
    if (node.is("Gather")) {
      return Treatment.ofWeights(Kind.EMBEDDING, weights);
    }
    reasons.put(node.name(), "its weights are quantized, but it computes in float");
    return Treatment.ofWeights(Kind.STORED, weights);
  }

  private @Nullable Treatment calibrated(Node node) {
    List<WeightUse> weights = subject.weights(node);
    boolean operators = recipe.format() == Format.QOPERATOR;
    if (Subject.isProduct(node)) {
      if (operators && node.is("ConvTranspose")) {
        return weights.isEmpty() ? skip(node, NO_INTEGER_FORM) : weightsOnly(node, weights);
      }
      return new Treatment(
          Kind.PRODUCT,
          weights.isEmpty() ? List.of(0, 1) : List.of(0),
          weights,
          quantizesProduct(node));
    }
    if (!weights.isEmpty() && (node.is("Gather") ? sparing : operators || !recipe.int8Only())) {
      return weightsOnly(node, weights);
    }
    boolean forced = recipe.int8Only() || subject.rules().isRequested(node);
    if (IntegerForms.keepsValues(node, subject) && (!operators || IntegerForms.movesBytes(node))) {
      return forced || !weights.isEmpty() || quantized.contains(node.input(0))
          ? new Treatment(Kind.MOVED, List.of(0), List.of(), true)
          : skip(node, "its input is float");
    }
    if (IntegerForms.clampBounds(node, subject).isPresent() && quantized.contains(node.input(0))) {
      return new Treatment(
          canShareRange(node) ? Kind.CLAMPED : Kind.RESCALED, List.of(0), List.of(), true);
    }
    return rescaled(node, weights, forced);
  }

  /** ONNX Runtime runs a convolution in integers only if its result is quantized. */
  private boolean quantizesProduct(Node node) {
    return !sparing
        || !(node.is("MatMul") || node.is("Gemm"))
        || (recipe.quantizedIo() && subject.isOutput(node.output(0)));
  }

  private boolean canShareRange(Node clamp) {
    Node before = subject.producer(clamp.input(0)).orElse(clamp);
    Treatment treatment = treatments.get(before.name());
    return treatment != null
        && (treatment.kind() == Kind.PRODUCT || treatment.kind() == Kind.RESCALED)
        && before.outputs().size() == 1
        && !before.is("Softmax")
        && subject.hasOneUse(clamp.input(0))
        && subject.settings(before).activations().type()
            == subject.settings(clamp).activations().type();
  }

  private @Nullable Treatment rescaled(Node node, List<WeightUse> weights, boolean forced) {
    OptionalInt table = IntegerForms.tableInput(node, subject);
    boolean operators = recipe.format() == Format.QOPERATOR;
    if (!IntegerForms.hasQLinear(node)) {
      if (forced && operators && table.isPresent()) {
        return new Treatment(Kind.RESCALED, List.of(table.getAsInt()), List.of(), true);
      }
      // A cast from integers does no arithmetic, so its result only needs quantizing.
      boolean converts = node.is("Cast") && !subject.type(node.input(0)).isFloat();
      if (!forced || (operators && !converts)) {
        return skip(
            node,
            IntegerForms.clampBounds(node, subject).isPresent()
                ? "its input is float"
                : NO_INTEGER_FORM);
      }
    }
    List<Integer> operands =
        IntStream.range(0, ONE_OPERAND.contains(node.type()) ? 1 : node.inputs().size())
            .filter(i -> subject.type(node.input(i)) == DataType.FLOAT32)
            .filter(i -> weights.stream().noneMatch(weight -> weight.input() == i))
            .boxed()
            .toList();
    if (sparing
        && !forced
        && (node.is("Softmax") || !operands.stream().map(node::input).allMatch(this::isAtHand))) {
      return skip(node, NO_GAIN);
    }
    return new Treatment(Kind.RESCALED, operands, weights, true);
  }

  /** Returns whether a value exists in quantized form in any case. */
  private boolean isAtHand(String value) {
    return quantized.contains(value)
        || subject.isConstant(value)
        || subject.consumers(value).stream().anyMatch(node -> node.is("Conv"));
  }

  /** Puts back in float what follows the last node that needs integers. */
  private void dropNeedless() {
    Set<String> needed =
        new HashSet<>(recipe.quantizedIo() ? subject.model().graph().outputNames() : List.of());
    for (int i = subject.nodes().size() - 1; i >= 0; i--) {
      Node node = subject.nodes().get(i);
      Treatment treatment = treatments.get(node.name());
      if (treatment == null) {
        continue;
      }
      if (treatment.kind() == Kind.RESCALED
          && !subject.rules().isRequested(node)
          && !isNeeded(node, needed)) {
        treatments.remove(node.name());
        reasons.put(node.name(), NO_GAIN);
      } else if (!followsOnly(treatment) || isNeeded(node, needed)) {
        treatment.inputs().forEach(input -> needed.add(node.input(input)));
      }
    }
    for (Node node : subject.nodes()) {
      Treatment treatment = treatments.get(node.name());
      if (treatment != null
          && followsOnly(treatment)
          && !subject.rules().isRequested(node)
          && lostItsInput(node)) {
        treatments.remove(node.name());
        reasons.put(node.name(), "its input is float");
      }
    }
  }

  private static boolean followsOnly(Treatment treatment) {
    return treatment.kind() == Kind.MOVED || treatment.kind() == Kind.CLAMPED;
  }

  private static boolean isNeeded(Node node, Set<String> needed) {
    return node.outputs().stream().anyMatch(needed::contains);
  }

  private boolean lostItsInput(Node node) {
    return subject
        .producer(node.input(0))
        .filter(before -> !treatments.containsKey(before.name()))
        .isPresent();
  }

  private @Nullable Treatment skip(Node node, String reason) {
    reasons.put(node.name(), reason);
    return null;
  }

  private static Stream<String> values(Node node) {
    return Stream.concat(node.inputs().stream(), node.outputs().stream());
  }
}
