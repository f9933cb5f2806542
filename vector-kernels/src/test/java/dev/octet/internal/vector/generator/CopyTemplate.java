package dev.octet.internal.vector.generator;

import dev.octet.internal.kernel.micro.CopyKernel;
import dev.octet.internal.kernel.micro.MicroKernel;
import dev.octet.internal.vector.generator.Code.Element;
import dev.octet.internal.vector.generator.Code.Value;
import java.util.List;
import java.util.stream.Stream;

/** The kernel that copies a rectangle of floats, or widens one of bytes. */
record CopyTemplate(boolean fromBytes, int vectors) implements Template {
  @Override
  public String name() {
    return (fromBytes ? "CopyBytes" : "CopyFloats") + (vectors == 2 ? "InPairs" : "");
  }

  @Override
  public String summary() {
    return "Copies a rectangle of " + (fromBytes ? "bytes" : "floats") + " to floats.";
  }

  @Override
  public Class<? extends MicroKernel> base() {
    return CopyKernel.class;
  }

  @Override
  public String key() {
    return "\"%s[%s]\"".formatted(fromBytes ? "byte" : "float", vectors);
  }

  @Override
  public String parameters() {
    return "Object source, int inAt, int inLine, int inStep, int mask, int zeroPoint, int lines, int count,"
        + " float[] out, int outAt, int outLine, int outStep";
  }

  @Override
  public List<String> warmUpArguments() {
    return Stream.of("2 * LANES", "FloatTiles.LEFT_PITCH", "0")
        .map(
            step ->
                (fromBytes ? "s.bytes" : "s.floats")
                    + ", 0, 0, 0, -1, 0, n, n * n, s.floats, 0, 0, "
                    + step)
        .toList();
  }

  @Override
  public Code body() {
    Code code = new Code("lines");
    code.first("%1$s in = (%1$s) source;", fromBytes ? "byte[]" : "float[]");
    // A constant step takes the range check, and most of the counting, out of the loop.
    code.open("if (outStep == 2 * LANES)");
    rectangle(code, "i * (2 * LANES) + to");
    code.otherwise();
    code.open("if (outStep == FloatTiles.LEFT_PITCH)");
    rectangle(code, "i * FloatTiles.LEFT_PITCH + to");
    code.otherwise();
    rectangle(code, "i * outStep + to");
    code.close();
    code.close();
    return code;
  }

  private void rectangle(Code code, String target) {
    code.open("for (int line = 0; line < lines; line++)");
    code.line("int from = inAt + line * inLine;");
    code.line("int to = outAt + line * outLine;");
    code.open("for (int i = 0; i < count; i++, from += inStep)");
    for (int v = 0; v < vectors; v++) {
      String source = Code.plus("from", v, "LANES");
      Value value =
          fromBytes
              ? code.loadBytes("in", source).op("and", "mask").sub("zeroPoint").toFloats()
              : code.load(Element.FLOAT, "in", source);
      value.store("out", Code.plus(target, v, "LANES"));
    }
    code.close();
    code.close();
  }
}
