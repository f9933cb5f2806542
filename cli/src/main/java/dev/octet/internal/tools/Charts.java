package dev.octet.internal.tools;

import dev.octet.Comparison;
import dev.octet.internal.cli.Text;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The report's drawings, as SVG. */
public final class Charts {
  private static final int WIDTH = 960;
  private static final int HEIGHT = 260;
  private static final int LEFT = 56;
  private static final int MARGIN = 14;
  private static final int BOTTOM = HEIGHT - 34;
  private static final double LOWEST_DECIBELS = -40;
  private static final double HIGHEST_DECIBELS = 80;
  private static final int HISTOGRAM_WIDTH = 300;
  private static final int HISTOGRAM_HEIGHT = 100;

  private Charts() {}

  /** Maps one interval linearly onto another, clamping at the ends. */
  private record Axis(double from, double to, double start, double end) {
    double at(double value) {
      double fraction = to == from ? 0.5 : (value - from) / (to - from);
      return start + Math.max(0, Math.min(fraction, 1)) * (end - start);
    }
  }

  /**
   * Draws each layer's SQNR so far as a line, and its SQNR alone as a dot unless that error is
   * negligible.
   */
  public static Html depth(List<Comparison.Layer> layers) {
    DoubleSummaryStatistics seen =
        layers.stream()
            .flatMap(layer -> Stream.of(layer.sqnrAloneDb(), layer.sqnrSoFarDb()))
            .filter(value -> value < HIGHEST_DECIBELS)
            .mapToDouble(value -> Math.max(LOWEST_DECIBELS, value))
            .summaryStatistics();
    int low = 10 * (int) Math.floor(Math.min(seen.getMin(), 0) / 10);
    int high = 10 * (int) Math.ceil(Math.max(seen.getMax(), 10) / 10);
    Axis y = new Axis(low, high, BOTTOM, MARGIN);
    Axis x = new Axis(0, layers.size() - 1, LEFT + MARGIN, WIDTH - MARGIN);
    Html svg =
        new Html()
            .add(
                "<svg id=\"depth\" viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"SQNR by layer\">",
                WIDTH, HEIGHT);
    for (int level = low; level <= high; level += 10) {
      svg.add(
          "<path class=\"grid\" d=\"M%d %.1fH%d\"/><text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%d dB</text>",
          LEFT, y.at(level), WIDTH, LEFT - 6, y.at(level) + 4, level);
    }
    for (int i = 0; i < layers.size(); i += 1 + layers.size() / 16) {
      svg.add(
          "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%d</text>",
          x.at(i), BOTTOM + 20, i + 1);
    }
    String line =
        IntStream.range(0, layers.size())
            .mapToObj(i -> Text.format("%.1f,%.1f", x.at(i), y.at(layers.get(i).sqnrSoFarDb())))
            .collect(Collectors.joining(" "));
    svg.add("<polyline class=\"so-far\" points=\"%s\"/>", line);
    for (int i = 0; i < layers.size(); i++) {
      Comparison.Layer layer = layers.get(i);
      if (layer.sqnrAloneDb() >= HIGHEST_DECIBELS) {
        continue;
      }
      svg.add(
          "<a href=\"#layer-%d\"><circle class=\"alone\" cx=\"%.1f\" cy=\"%.1f\" r=\"4\"><title>%s: %s alone, %s so far</title></circle></a>",
          i + 1,
          x.at(i),
          y.at(layer.sqnrAloneDb()),
          layer.name(),
          Text.decibels(layer.sqnrAloneDb()),
          Text.decibels(layer.sqnrSoFarDb()));
    }
    return svg.add("</svg>");
  }

  /** Draws counts on a logarithmic scale, so that outliers show, over the quantized range. */
  public static Html histogram(Comparison.Histogram histogram) {
    Comparison.Range span = histogram.span();
    Comparison.Range shown = shown(histogram);
    Axis x = new Axis(shown.low(), shown.high(), 1, HISTOGRAM_WIDTH - 1);
    List<Long> counts = histogram.counts();
    Axis y =
        new Axis(
            0, Math.log1p((double) counts.stream().reduce(1L, Math::max)), HISTOGRAM_HEIGHT, 4);
    Html svg =
        new Html()
            .add(
                "<svg class=\"histogram\" viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\" role=\"img\" aria-label=\"Values of %s\">",
                HISTOGRAM_WIDTH, HISTOGRAM_HEIGHT, histogram.tensor());
    histogram
        .quantizedRange()
        .ifPresent(
            range ->
                svg.add(
                    "<rect class=\"range\" x=\"%.1f\" width=\"%.1f\" y=\"-2\" height=\"%d\"/>",
                    x.at(range.low()),
                    Math.max(x.at(range.high()) - x.at(range.low()), 0.5),
                    HISTOGRAM_HEIGHT + 4));
    StringBuilder path =
        new StringBuilder(Text.format("M%.1f %d", x.at(span.low()), HISTOGRAM_HEIGHT));
    for (int bin = 0; bin < counts.size(); bin++) {
      double edge = span.low() + (span.high() - span.low()) * (bin + 1) / counts.size();
      path.append(
          Text.format("V%.0fH%.1f", y.at(Math.log1p((double) counts.get(bin))), x.at(edge)));
    }
    return svg.add("<path class=\"counts\" d=\"%sV%dZ\"/></svg>", path, HISTOGRAM_HEIGHT);
  }

  /** Returns the interval that a histogram's drawing covers. */
  public static Comparison.Range shown(Comparison.Histogram histogram) {
    Comparison.Range span = histogram.span();
    Comparison.Range range = histogram.quantizedRange().orElse(span);
    return new Comparison.Range(
        Math.min(span.low(), range.low()), Math.max(span.high(), range.high()));
  }
}
