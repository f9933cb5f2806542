package dev.octet.internal.config;

import dev.octet.OctetException;
import dev.octet.data.Preprocessing;
import dev.octet.internal.quantize.recipe.Spelling;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The names and values of a dataset's options. */
public final class DatasetOptions {
  /** In the order in which they are applied. */
  public static final List<String> OF_IMAGES =
      List.of(
          "preprocess",
          "crop-fraction",
          "resize",
          "resize-filter",
          "crop",
          "pixel-scale",
          "mean",
          "std",
          "bgr");

  /** Those that mean nothing for other files. */
  public static final List<String> OF_THE_FILES = List.of("labels", "image-list", "class-folders");

  public static final List<String> PATHS = List.of("tokenizer", "labels", "image-list");
  public static final List<String> ALL =
      Stream.of(OF_IMAGES, OF_THE_FILES, List.of("tokenizer", "samples", "label-offset"))
          .flatMap(List::stream)
          .toList();

  private DatasetOptions() {}

  /** Refuses an unknown name, or a value that the option does not take. */
  public static void check(String name, String value) {
    if (OF_IMAGES.contains(name)) {
      apply(Preprocessing.none(), name, value);
    } else if (name.equals("samples")) {
      require(value.matches("[1-9]\\d{0,8}"), name, "a whole number above 0", value);
    } else if (name.equals("label-offset")) {
      require(value.matches("-?\\d{1,9}"), name, "a whole number", value);
    } else if (name.equals("class-folders")) {
      flag(name, value);
    } else if (!ALL.contains(name)) {
      throw new OctetException("unknown option '" + name + "'" + Spelling.hint(name, ALL));
    }
  }

  public static Preprocessing preprocessing(Map<String, String> options) {
    Preprocessing steps = Preprocessing.none();
    for (String name : OF_IMAGES) {
      String value = options.get(name);
      if (value != null) {
        steps = apply(steps, name, value);
      }
    }
    return steps;
  }

  private static Preprocessing apply(Preprocessing steps, String name, String value) {
    return switch (name) {
      case "preprocess" -> {
        require(value.equalsIgnoreCase("imagenet"), name, "imagenet", value);
        yield Preprocessing.imagenet();
      }
      case "resize" -> {
        int[] sides = sides(name, value);
        yield sides.length == 1 ? steps.withResize(sides[0]) : steps.withResize(sides[0], sides[1]);
      }
      case "crop" -> {
        int[] sides = sides(name, value);
        yield steps.withCrop(sides[0], sides[sides.length - 1]);
      }
      case "resize-filter" -> steps.withFilter(filter(value));
      case "crop-fraction" ->
          steps.withCropFraction(Double.parseDouble(Float.toString(number(name, value))));
      case "pixel-scale" -> steps.withScale(number(name, value));
      case "mean" -> steps.withMean(numbers(name, value));
      case "std" -> steps.withStd(numbers(name, value));
      default -> steps.withBgr(flag(name, value));
    };
  }

  private static Preprocessing.Filter filter(String value) {
    List<String> names = Arrays.stream(Preprocessing.Filter.values()).map(Spelling::of).toList();
    int index = names.indexOf(value.toLowerCase(Locale.ROOT));
    require(index >= 0, "resize-filter", "one of " + String.join(", ", names), value);
    return Preprocessing.Filter.values()[index];
  }

  private static int[] sides(String name, String value) {
    require(
        value.matches("[1-9]\\d{0,5}([xX,][1-9]\\d{0,5})?"),
        name,
        "a size such as 224, or a height and width such as 48x320",
        value);
    return Stream.of(value.split("[xX,]", -1)).mapToInt(Integer::parseInt).toArray();
  }

  private static float number(String name, String value) {
    float[] numbers = numbers(name, value);
    require(numbers.length == 1, name, "one number", value);
    return numbers[0];
  }

  private static float[] numbers(String name, String value) {
    String[] parts = value.strip().split("\\s*,\\s*|\\s+", -1);
    float[] numbers = new float[parts.length];
    for (int i = 0; i < parts.length; i++) {
      try {
        numbers[i] = new BigDecimal(parts[i]).floatValue();
      } catch (NumberFormatException e) {
        throw new OctetException(
            name + " must be numbers such as 0.5 or 0.485,0.456,0.406, not '" + value + "'", e);
      }
    }
    return numbers;
  }

  private static boolean flag(String name, String value) {
    require(value.equals("true") || value.equals("false"), name, "true or false", value);
    return Boolean.parseBoolean(value);
  }

  private static void require(boolean holds, String name, String expected, String value) {
    if (!holds) {
      throw new OctetException(name + " must be " + expected + ", not '" + value + "'");
    }
  }
}
