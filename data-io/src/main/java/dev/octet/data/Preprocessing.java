package dev.octet.data;

import dev.octet.internal.image.Colours;
import dev.octet.internal.image.Geometry;
import dev.octet.internal.image.ImageRecipe;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How an image becomes a model's input. The steps are always, in order: keep a central fraction,
 * resize, crop the centre, order the channels, and compute {@code (pixel * scale - mean) / std}.
 * The number of channels and their place among the axes follow the model. Instances are immutable.
 */
public final class Preprocessing {
  /** The ways of resizing, each with the same result as Pillow's filter of that name. */
  public enum Filter {
    NEAREST,
    BILINEAR,
    BICUBIC,
    LANCZOS
  }

  private final Geometry geometry;
  private final Colours colours;

  private Preprocessing(Geometry geometry, Colours colours) {
    this.geometry = geometry;
    this.colours = colours;
  }

  /** Keeps an image's size and gives RGB from 0 to 1, or from 0 to 255 to an integer input. */
  public static Preprocessing none() {
    return new Preprocessing(Geometry.UNCHANGED, Colours.PLAIN);
  }

  /** Resizes the short side to 256, crops 224 by 224, and applies ImageNet's mean and deviation. */
  public static Preprocessing imagenet() {
    return none()
        .withResize(256)
        .withCrop(224, 224)
        .withMean(0.485f, 0.456f, 0.406f)
        .withStd(0.229f, 0.224f, 0.225f);
  }

  /** Resizes so that the shorter side has this length, keeping the proportions. */
  public Preprocessing withResize(int shortSide) {
    return with(geometry.withShortSide(shortSide));
  }

  /** Resizes to exactly this size. */
  public Preprocessing withResize(int height, int width) {
    return with(geometry.withSize(new Geometry.Size(height, width)));
  }

  /** Sets the way of resizing; the default is {@link Filter#BILINEAR}. */
  public Preprocessing withFilter(Filter filter) {
    return with(geometry.withFilter(filter));
  }

  /** Keeps the centre of the resized image. */
  public Preprocessing withCrop(int height, int width) {
    return with(geometry.withCrop(new Geometry.Size(height, width)));
  }

  /** Keeps this central fraction of each side before resizing, as Inception's training does. */
  public Preprocessing withCropFraction(double fraction) {
    return with(geometry.withFraction(fraction));
  }

  /** Sets what is subtracted: one value, or one for each channel in the model's order. */
  public Preprocessing withMean(float... mean) {
    return with(new Colours(colours.scale(), boxed(mean), colours.std(), colours.bgr()));
  }

  /** Sets the divisor: one value, or one for each channel in the model's order. */
  public Preprocessing withStd(float... std) {
    return with(new Colours(colours.scale(), colours.mean(), boxed(std), colours.bgr()));
  }

  /**
   * Sets the factor for pixel values. The default is 1/255, or 1 if a mean or a deviation is above
   * 1, since those can only be meant for values from 0 to 255.
   */
  public Preprocessing withScale(float scale) {
    return with(new Colours(scale, colours.mean(), colours.std(), colours.bgr()));
  }

  /** Sets whether the model takes blue first. */
  public Preprocessing withBgr(boolean bgr) {
    return with(new Colours(colours.scale(), colours.mean(), colours.std(), bgr));
  }

  ImageRecipe recipe() {
    return new ImageRecipe(geometry, colours);
  }

  private Preprocessing with(Geometry other) {
    return new Preprocessing(other, colours);
  }

  private Preprocessing with(Colours other) {
    return new Preprocessing(geometry, other);
  }

  private static List<Float> boxed(float[] values) {
    return IntStream.range(0, values.length).mapToObj(i -> values[i]).toList();
  }
}
