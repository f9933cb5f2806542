package dev.octet.internal.image;

/** All that is done to an image on its way to a model. */
public record ImageRecipe(Geometry geometry, Colours colours) {
  /** Returns whether no preprocessing was asked for. */
  public boolean isPlain() {
    return geometry.equals(Geometry.UNCHANGED) && colours.equals(Colours.PLAIN);
  }
}
