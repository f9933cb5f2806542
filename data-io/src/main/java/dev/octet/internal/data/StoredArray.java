package dev.octet.internal.data;

import dev.octet.OctetException;
import dev.octet.internal.tensor.NdArray;
import dev.octet.internal.tensor.Shape;
import java.io.Closeable;
import java.io.IOException;

/** An array in a file, of which only the shape has been read. */
public interface StoredArray {
  /** Yields the parts of an array along its first axis, each without that axis. */
  interface Slices extends Closeable {
    NdArray next() throws IOException;

    @Override
    default void close() throws IOException {}
  }

  /** Returns how messages refer to it. */
  String place();

  /** Returns the extents, with -1 for any that only reading tells. */
  long[] shape();

  NdArray read() throws IOException;

  /** Starts a pass along the first axis. Formats that can do so hold only one slice at a time. */
  default Slices slices() throws IOException {
    NdArray whole = read();
    Shape shape = whole.shape().slice(1, whole.rank());
    return new Slices() {
      private int at;

      @Override
      public NdArray next() {
        if (whole.count() - at < shape.count()) {
          throw new OctetException("the file was changed while it was in use");
        }
        NdArray slice = NdArray.zeros(whole.type(), shape);
        System.arraycopy(whole.storage(), at, slice.storage(), 0, slice.count());
        at += slice.count();
        return slice;
      }
    };
  }
}
