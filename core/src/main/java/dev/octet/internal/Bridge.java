package dev.octet.internal;

import dev.octet.Model;
import dev.octet.Tensor;
import dev.octet.internal.ir.ModelDef;
import dev.octet.internal.tensor.NdArray;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Lets Octet's other packages look inside the public types without making that public API. */
public final class Bridge {
  /** The two directions between a public type and what it wraps. */
  public record Opening<P, I>(Function<I, P> wrap, Function<P, I> unwrap) {}

  private static final ConcurrentHashMap<Class<?>, Opening<?, ?>> OPENINGS =
      new ConcurrentHashMap<>();

  private Bridge() {}

  /** Called by a public type's static initializer. */
  public static <P, I> void register(Class<P> type, Function<I, P> wrap, Function<P, I> unwrap) {
    OPENINGS.putIfAbsent(type, new Opening<>(wrap, unwrap));
  }

  /** Wraps without copying, so the array must not change afterwards. */
  public static Tensor tensor(NdArray array) {
    return Bridge.<Tensor, NdArray>opening(Tensor.class).wrap().apply(array);
  }

  public static NdArray array(Tensor tensor) {
    return Bridge.<Tensor, NdArray>opening(Tensor.class).unwrap().apply(tensor);
  }

  public static Model model(ModelDef definition) {
    return Bridge.<Model, ModelDef>opening(Model.class).wrap().apply(definition);
  }

  public static ModelDef definition(Model model) {
    return Bridge.<Model, ModelDef>opening(Model.class).unwrap().apply(model);
  }

  /** Returns the opening that a public type registered. */
  @SuppressWarnings("unchecked") // Each type registers its own opening.
  public static <P, I> Opening<P, I> opening(Class<P> type) {
    if (!OPENINGS.containsKey(type)) {
      try {
        Class.forName(type.getName(), true, type.getClassLoader());
      } catch (ClassNotFoundException e) {
        throw new IllegalStateException(e);
      }
    }
    return (Opening<P, I>) Objects.requireNonNull(OPENINGS.get(type));
  }
}
