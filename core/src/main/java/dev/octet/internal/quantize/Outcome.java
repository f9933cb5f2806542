package dev.octet.internal.quantize;

import dev.octet.QuantizationReport;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.quantize.recipe.Recipe;

/** A quantized model, its report, and the recipe that gives it. */
public record Outcome(ModelDef model, QuantizationReport report, Recipe recipe) {}
