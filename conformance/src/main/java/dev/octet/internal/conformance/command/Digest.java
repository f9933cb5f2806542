package dev.octet.internal.conformance.command;

import dev.octet.Match;
import dev.octet.SessionOptions;
import dev.octet.Tensor;
import dev.octet.conformance.Profile;
import dev.octet.internal.Bridge;
import dev.octet.internal.tensor.NdArray;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one case must give on every machine: a line of a record's {@code digests.tsv}.
 *
 * @param fromOracle false where Octet's portable kernels gave the answer, because this ONNX Runtime
 *     cannot: for an operator that has a tolerance, and for the other CPU's order of sums
 */
record Digest(String folder, Profile profile, Match match, boolean fromOracle, String sha256) {
  static final String FILE = "digests.tsv";

  static Digest parse(String line) {
    String[] fields = line.split("\t", -1);
    return new Digest(
        fields[0],
        Profile.valueOf(fields[1]),
        Match.valueOf(fields[2]),
        fields[3].equals("onnxruntime"),
        fields[4]);
  }

  static SessionOptions options(Profile profile, Match match) {
    return SessionOptions.defaults().withLiteral(profile == Profile.LITERAL).withMatch(match);
  }

  /** Covers names, types, shapes and bits, with all NaNs as one. */
  static String of(Map<String, Tensor> outputs) {
    MessageDigest hash;
    try {
      hash = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
    for (Map.Entry<String, Tensor> output : new TreeMap<>(outputs).entrySet()) {
      NdArray array = Bridge.array(output.getValue());
      hash.update((output.getKey() + ":" + array).getBytes(StandardCharsets.UTF_8));
      ByteBuffer bits = ByteBuffer.allocate(array.count() * Long.BYTES);
      for (int i = 0; i < array.count(); i++) {
        bits.putLong(
            array.type().isFloat()
                ? Double.doubleToLongBits(array.getDouble(i))
                : array.getLong(i));
      }
      hash.update(bits.array());
    }
    return HexFormat.of().formatHex(hash.digest());
  }

  String line() {
    return String.join(
        "\t", folder, profile.name(), match.name(), fromOracle ? "onnxruntime" : "octet", sha256);
  }
}
