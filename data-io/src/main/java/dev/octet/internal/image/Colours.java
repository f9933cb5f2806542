package dev.octet.internal.image;

import dev.octet.OctetException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How pixel values become a model's numbers.
 *
 * @param scale null to let the size of the mean and the deviation decide
 */
public record Colours(@Nullable Float scale, List<Float> mean, List<Float> std, boolean bgr) {
  public static final Colours PLAIN = new Colours(null, List.of(0f), List.of(1f), false);

  private static final float UNIT_SCALE = 1f / Pixels.MAX_VALUE;

  public Colours {
    require("mean", mean, true);
    require("std", std, false);
    require("scale", List.of(Objects.requireNonNullElse(scale, 1f)), false);
  }

  /** Returns the values in the model's order; {@code real} is false for an input of integers. */
  public float[] apply(Pixels pixels, boolean channelsLast, boolean real) {
    int channels = pixels.channels();
    int area = pixels.height() * pixels.width();
    float[] values = new float[area * channels];
    for (int channel = 0; channel < channels; channel++) {
      float[] table = table(channel, channels, real);
      int source = bgr ? channels - 1 - channel : channel;
      int start = channelsLast ? channel : channel * area;
      int step = channelsLast ? channels : 1;
      for (int i = 0; i < area; i++) {
        values[start + i * step] = table[pixels.at(i * channels + source)];
      }
    }
    return values;
  }

  private float[] table(int channel, int channels, boolean real) {
    boolean byteUnits = Stream.concat(mean.stream(), std.stream()).anyMatch(value -> value > 1);
    float factor = Objects.requireNonNullElse(scale, real && !byteUnits ? UNIT_SCALE : 1f);
    float offset = pick("mean", mean, channel, channels);
    float divisor = pick("std", std, channel, channels);
    float[] table = new float[Pixels.MAX_VALUE + 1];
    for (int value = 0; value < table.length; value++) {
      // Training code divides by 255, which differs in the last bit from multiplying.
      float scaled = factor == UNIT_SCALE ? value / (float) Pixels.MAX_VALUE : value * factor;
      table[value] = (scaled - offset) / divisor;
    }
    return table;
  }

  private static float pick(String name, List<Float> values, int channel, int channels) {
    if (values.size() > channels) {
      throw new OctetException("the model takes grey images, so give one " + name + ", not three");
    }
    return values.get(values.size() == 1 ? 0 : channel);
  }

  private static void require(String name, List<Float> values, boolean mayBeZero) {
    if (values.size() != 1 && values.size() != 3) {
      throw new OctetException("give 1 or 3 values for the " + name + ", not " + values.size());
    }
    for (float value : values) {
      if (!Float.isFinite(value) || (!mayBeZero && value <= 0)) {
        throw new OctetException("the " + name + " cannot be " + value);
      }
    }
  }
}
