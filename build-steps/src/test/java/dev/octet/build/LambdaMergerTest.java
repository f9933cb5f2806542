package dev.octet.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

class LambdaMergerTest {
  @TempDir Path folder;

  private Path merged(String name) throws IOException {
    Path jar = folder.resolve(name);
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (Class<?> member : Samples.class.getNestMembers()) {
        ZipEntry entry = new ZipEntry(member.getName().replace('.', '/') + ".class");
        entry.setTime(1_800_000_000_000L);
        out.putNextEntry(entry);
        try (InputStream in = member.getResourceAsStream("/" + entry.getName())) {
          in.transferTo(out);
        }
      }
    }
    MergeLambdas.main(new String[] {jar.toString(), "dev/octet/.*"});
    return jar;
  }

  @Test
  void mergedLambdasDoWhatTheJvmsDo() throws IOException, ReflectiveOperationException {
    URL[] path = {merged("samples.jar").toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path, null)) {
      Object samples = loader.loadClass(Samples.class.getName()).getConstructor().newInstance();

      assertThat(samples.getClass()).isNotSameAs(Samples.class);
      assertThat(((Supplier<?>) samples).get()).isEqualTo(new Samples().get());
    }
  }

  @Test
  void onlyArithmeticAndWhatCouldBeOverriddenAreLeft() throws IOException {
    List<String> left = new ArrayList<>();
    try (ZipFile zip = new ZipFile(merged("samples.jar").toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        ClassNode node = new ClassNode();
        new ClassReader(zip.getInputStream(entry)).accept(node, 0);
        for (MethodNode method : node.methods) {
          method.instructions.forEach(
              site -> Lambda.at(site).ifPresent(lambda -> left.add(lambda.method().getName())));
        }
      }
    }
    assertThat(left).containsExactlyInAnyOrder("applyAsInt", "get");
  }

  @Test
  void theSameClassesMakeTheSameBytes() throws IOException {
    assertThat(merged("one.jar")).hasSameBinaryContentAs(merged("other.jar"));
  }
}
