package dev.octet.internal.plan;

import dev.octet.internal.tensor.Storage;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One caller's memory for one graph. It grows to the largest plan and serves all the smaller. */
final class Arena {
  private final Map<Integer, Object> arrays = new HashMap<>();
  private @Nullable Frame frame;

  Frame frameFor(Plan plan, int[] outputs) {
    if (!isLaidOutFor(plan)) {
      // Dropping the old frame first lets the buffers that are outgrown go before the new come.
      frame = null;
      frame = new Frame(plan, outputs, plan.memory().buffers().stream().map(this::array).toArray());
    }
    return Objects.requireNonNull(frame);
  }

  /** Returns what {@link #frameFor} would allocate. */
  long lackingBytes(Plan plan) {
    long bytes = 0;
    if (!isLaidOutFor(plan)) {
      for (MemoryLayout.Buffer buffer : plan.memory().buffers()) {
        bytes += has(buffer) ? 0 : (long) buffer.length() * buffer.storage().bytes();
      }
    }
    return bytes;
  }

  @SuppressWarnings("ReferenceEquality") // Plans come from a cache; comparing them deeply is waste.
  private boolean isLaidOutFor(Plan plan) {
    return frame != null && frame.plan() == plan;
  }

  private boolean has(MemoryLayout.Buffer buffer) {
    Object array = arrays.get(key(buffer));
    return array != null && Array.getLength(array) >= buffer.length();
  }

  private Object array(MemoryLayout.Buffer buffer) {
    int key = key(buffer);
    if (!has(buffer)) {
      arrays.remove(key);
      arrays.put(key, buffer.storage().allocate(buffer.length()));
    }
    return Objects.requireNonNull(arrays.get(key));
  }

  private static int key(MemoryLayout.Buffer buffer) {
    return buffer.ordinal() * Storage.values().length + buffer.storage().ordinal();
  }
}
