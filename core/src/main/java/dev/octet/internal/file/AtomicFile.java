package dev.octet.internal.file;

import dev.octet.OctetException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A file that is written in full under a hidden name and then renamed, so that a failure, a full
 * disk or a kill leaves what was there before. Every file that Octet writes goes through here.
 */
public final class AtomicFile implements AutoCloseable {
  /** Produces a file's bytes. It may close the stream or leave it open. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private static final int BUFFER_BYTES = 1 << 16;

  private final Path draft;

  private AtomicFile(Path draft) {
    this.draft = draft;
  }

  /** Creates or replaces a file, and creates the folders above it. */
  public static void write(Path target, Content content) {
    FileErrors.at(target, () -> replace(target, content));
  }

  /** Creates or replaces a UTF-8 text file. */
  public static void writeText(Path target, String text) {
    write(target, out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
  }

  /** Writes files into a folder, and replaces none until all are written. */
  public static void writeAll(Path folder, Map<String, Content> files) {
    FileErrors.at(folder, () -> replaceAll(folder, files));
  }

  /** Refuses a target that is one of the inputs, under whatever name or link. */
  public static void refuseToOverwrite(Path target, Collection<Path> inputs) {
    for (Path input : inputs) {
      if (Files.exists(target)
          && Files.exists(input)
          && FileErrors.at(target, () -> Files.isSameFile(target, input))) {
        throw new OctetException(
            target + ": writing here would overwrite the input " + input + "; choose another name");
      }
    }
  }

  /** Writes a draft into a folder. Closing the result deletes it unless it was published. */
  public static AtomicFile draft(Path folder, Content content) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    // Files.createTempFile would make the result readable by its owner alone.
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    AtomicFile file = new AtomicFile(folder.resolve(".octet-" + unique + ".tmp"));
    boolean whole = false;
    try {
      file.fill(content);
      whole = true;
      return file;
    } finally {
      if (!whole) {
        file.close();
      }
    }
  }

  /** Gives the draft its name in one step, with the permissions of the file it replaces. */
  public void publish(Path target) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
    if (view != null && Files.isRegularFile(target)) {
      view.setPermissions(Files.getPosixFilePermissions(target));
    }
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(draft);
  }

  private static Path replace(Path target, Content content) throws IOException {
    FileErrors.requireFile(target);
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      // A pipe or a device must be written to, not replaced.
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(target))) {
        content.writeTo(out);
      }
      return target;
    }
    Path real = Files.exists(target) ? target.toRealPath() : target.toAbsolutePath();
    try (AtomicFile file = draft(Objects.requireNonNull(real.getParent()), content)) {
      file.publish(real);
    }
    return real;
  }

  private static Path replaceAll(Path folder, Map<String, Content> files) throws IOException {
    Map<String, AtomicFile> drafts = new LinkedHashMap<>();
    try {
      for (Map.Entry<String, Content> file : files.entrySet()) {
        drafts.put(file.getKey(), draft(folder, file.getValue()));
      }
      for (Map.Entry<String, AtomicFile> draft : drafts.entrySet()) {
        draft.getValue().publish(folder.resolve(draft.getKey()));
      }
      return folder;
    } finally {
      for (AtomicFile draft : drafts.values()) {
        draft.close();
      }
    }
  }

  private void fill(Content content) throws IOException {
    try (FileChannel channel =
        FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      OutputStream out =
          new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES) {
            @Override
            public void close() throws IOException {
              flush();
            }
          };
      content.writeTo(out);
      out.flush();
      channel.force(true);
    }
  }
}
