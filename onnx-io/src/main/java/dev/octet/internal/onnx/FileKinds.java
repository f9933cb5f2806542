package dev.octet.internal.onnx;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognizes the files that people get or pick by mistake, to say what to do about each. */
public final class FileKinds {
  /** How much of a file's start {@link #explain} looks at. */
  public static final int HEAD_BYTES = 512;

  private static final String EXPORT = "; export the model to ONNX first";

  private record Kind(String pattern, String explanation) {}

  /** The patterns match the start of a file, read as Latin-1. */
  private static final List<Kind> KINDS =
      List.of(
          new Kind("\\z", "the file is empty; download or write it again"),
          new Kind(
              "version https://git-lfs",
              "this is a Git LFS pointer, not the file itself; fetch it with 'git lfs pull'"),
          new Kind(
              "(?i)(\\xEF\\xBB\\xBF)?\\s*<(!doctype|html|head|body|\\?xml|!--)",
              "this is an HTML or XML page; download the file again from its raw link"),
          new Kind(
              "PK\\x03\\x04.*(data\\.pkl|constants\\.pkl)|\\x80\\x02\\x8A\\x0Al\\xFC",
              "this is a PyTorch checkpoint; export it with torch.onnx.export"),
          new Kind("PK\\x03\\x04.*\\.npy", "this is a NumPy .npz archive of arrays"),
          new Kind("PK\\x03\\x04", "this is a zip archive; unpack it first"),
          new Kind("\\x1F\\x8B", "this is a gzip archive; unpack it first"),
          new Kind(".{257}ustar", "this is a tar archive; unpack it first"),
          new Kind("\\x93NUMPY", "this is a NumPy .npy array"),
          new Kind("\\x80[\\x02-\\x05]", "this is a Python pickle, which Octet never loads"),
          new Kind(
              ".{4}ORTM",
              "this is in ONNX Runtime's own ORT format; use the .onnx file it was made from"),
          new Kind(".{4}TFL3", "this is a TensorFlow Lite model" + EXPORT),
          new Kind("\\x89HDF", "this is a Keras or HDF5 file" + EXPORT),
          new Kind("GGUF", "this is a GGUF model" + EXPORT),
          new Kind(".{4}\\x00{4}\\{\"", "this is a safetensors file, which has no graph" + EXPORT),
          new Kind(
              "\\x89PNG|\\xFF\\xD8\\xFF",
              "this is an image, which as a sample must be named .png or .jpg"),
          new Kind("\\s*\\{\\s*\"", "this is JSON text, perhaps a server's error message"));

  private FileKinds() {}

  /** Says what a file is, if its first bytes tell. */
  public static Optional<String> explain(byte[] start) {
    int length = Math.min(start.length, HEAD_BYTES);
    String head = new String(start, 0, length, StandardCharsets.ISO_8859_1);
    return KINDS.stream()
        .filter(kind -> Pattern.compile(kind.pattern(), Pattern.DOTALL).matcher(head).lookingAt())
        .map(Kind::explanation)
        .findFirst();
  }
}
