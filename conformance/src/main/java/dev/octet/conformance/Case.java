package dev.octet.conformance;

import dev.octet.Model;
import dev.octet.Tensor;
import dev.octet.internal.Bridge;
import dev.octet.internal.conformance.compare.DrawnInputs;
import dev.octet.internal.conformance.compare.Listing;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** A model with one set of inputs. */
public final class Case {
  private final String name;
  private final Model model;
  private final Map<String, Tensor> inputs;

  private Case(String name, Model model, Map<String, Tensor> inputs) {
    this.name = name;
    this.model = model;
    this.inputs = Collections.unmodifiableMap(new LinkedHashMap<>(inputs));
  }

  /** Returns a case with the given inputs. */
  public static Case of(String name, Model model, Map<String, Tensor> inputs) {
    return new Case(name, model, inputs);
  }

  /** Returns a case with random inputs, which the same seed always repeats. */
  public static Case random(String name, Model model, long seed) {
    return of(name, model, DrawnInputs.draw(model, Map.of(), Map.of(), seed));
  }

  /** Returns the name that messages and saved folders use. */
  public String name() {
    return name;
  }

  /** Returns the model. */
  public Model model() {
    return model;
  }

  /** Returns the inputs by name. */
  public Map<String, Tensor> inputs() {
    return inputs;
  }

  /** Returns the name, the inputs and the first nodes. */
  @Override
  public String toString() {
    return name + " " + inputs + Listing.of(Bridge.definition(model).graph());
  }
}
