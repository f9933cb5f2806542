package dev.octet;

/** A quantized model and the account of how it came about. */
public final class Quantized {
  private final Model model;
  private final QuantizationReport report;
  private final Quantizer recipe;

  Quantized(Model model, QuantizationReport report, Quantizer recipe) {
    this.model = model;
    this.report = report;
    this.recipe = recipe;
  }

  /** Returns the model, ready to run or to write. */
  public Model model() {
    return model;
  }

  /** Returns what was quantized, what was not and why, and the error against float. */
  public QuantizationReport report() {
    return report;
  }

  /** Returns the settings that give this model again; after a search, those that won. */
  public Quantizer recipe() {
    return recipe;
  }
}
