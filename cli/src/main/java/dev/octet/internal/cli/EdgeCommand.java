package dev.octet.internal.cli;

import dev.octet.Model;
import dev.octet.Session;
import dev.octet.onnx.Onnx;
import dev.octet.tools.EdgeImage;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "edge",
    description =
        "Make a folder with a trimmed Java runtime, Octet and a model, for a machine without Java.",
    footer = {
      "  octet edge net.int8.onnx -o image",
      "  image/bin/octet bench image/model/net.int8.onnx",
      "  octet edge net.int8.onnx --jmods jdk-17-aarch64/jmods -o image-arm64"
    })
final class EdgeCommand extends Subcommand {
  @Parameters(paramLabel = "MODEL", description = "An ONNX file.")
  Path file;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FOLDER",
      description = "The folder to create.")
  Path output;

  @Option(
      names = "--jmods",
      paramLabel = "FOLDER",
      description =
          "The modules of the target's JDK, of the same version as this one (default: this JDK's).")
  @Nullable Path jmods;

  @Option(names = "--images", description = "Add java.desktop, to read JPEG and PNG files.")
  boolean images;

  @Override
  public Integer call() {
    Model model = Onnx.read(file);
    about(file, () -> Session.open(model)).close();
    EdgeImage image = EdgeImage.defaults().withImages(images);
    long bytes = (jmods == null ? image : image.withModules(jmods)).write(file, output);
    terminal()
        .result(
            "Wrote "
                + output
                + ": "
                + Text.bytes(bytes)
                + " and the model's "
                + Text.bytes(Outputs.size(file))
                + ". Try:");
    terminal()
        .result(
            "  "
                + output.resolve("bin/octet")
                + " bench "
                + output.resolve("model").resolve(file.getFileName()));
    return Main.DONE;
  }
}
