package dev.octet.data;

import static dev.octet.data.Given.counting;
import static dev.octet.data.Given.refused;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabelsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.npz 3\nb c.npz 0\nd.npz 7\n",
        "\uFEFFa.npz\t3\r\n\r\nb c.npz\t0\r\nd.npz\t7",
        "Labels of 2024\n\nfile;label;\nd.npz;7;\na.npz;3;\n;;\nb c.npz;0;\n",
        "\"file\",\"label\"\n\"a.npz\",\"3\"\n\"b c.npz\",\"0\"\n\"d.npz\",\"7\"\n",
        "a, 3.0\rb c, 0.0\rd, 7.0\rother, 9\r",
        "C:\\set\\a.npz 3\n./b c.npz 0\nset/d.npz 7\n",
        "3\n0\n7\n",
        "# classes\nlabel\n3\n\n0\n7\n",
        ",label\n0,3\n1,0\n2,7\n",
        "3.000000000000000000e+00\n0.000000000000000000e+00\n7.000000000000000000e+00\n",
        "[3, 0, 7]\n",
        "label,file\n7,d.npz\n3,a.npz\n0,b c.npz\n",
        "id,note,Class ID,score\n5,\"x, y\",3,9\n6,,0,9\n8,z,7,9\n",
        "3,0,7"
      })
  void readsLabelsAsPeopleSaveThem(String text) throws IOException {
    assertThat(Labels.read(labels(text), files())).containsExactly(3, 0, 7);
    assertThat(Labels.read(labels(text), files().limit(2))).containsExactly(3, 0);
  }

  @ParameterizedTest
  @CsvSource({
    "a.npz 3/d.npz 7, label for 'b c.npz'",
    "x.npz 3/y.npz 0/z.npz 7, label for 'a.npz'",
    "a.npz 3/b c.npz cat/d.npz 7, line 2 ends in 'cat'",
    "a.npz 3/b c.npz 0/d.npz 7/a.npz 4, lines 1 and 4",
    "3/0, 2 labels for 3 samples",
    "3/0.5/7, line 2",
    "3/-1/7, line 2",
    "cat/dog/cat, line 1"
  })
  void namesWhatIsWrong(String lines, String words) {
    refused(() -> Labels.read(labels(lines.replace('/', '\n')), files()), "labels.txt", words);
  }

  @Test
  void rowsOfAnArrayTakeLabelsInOrder() throws IOException {
    Samples rows =
        DataReader.defaults()
            .samples(Given.taking(-1, 1), Given.saved(folder.resolve("x.npz"), counting(0, 2, 1)));
    assertThat(Labels.read(labels("q.jpg 5\np.jpg 1\n"), rows)).containsExactly(5, 1);
    assertThat(Labels.read(Given.saved(folder.resolve("y.npz"), counting(4, 2)), rows))
        .containsExactly(4, 5);
    refused(
        () -> Labels.read(Given.saved(folder.resolve("y.npz"), counting(0, 2, 3)), rows), "argmax");
    refused(() -> Labels.read(labels("4,5\n9,1\n"), rows), "several numbers");
  }

  private Samples files() {
    for (String name : List.of("a", "b c", "d")) {
      if (!Files.exists(folder.resolve("set/" + name + ".npz"))) {
        Given.saved(folder.resolve("set/" + name + ".npz"), counting(0, 1));
      }
    }
    return DataReader.defaults().samples(Given.taking(-1, 1), folder.resolve("set"));
  }

  private Path labels(String text) throws IOException {
    return Files.writeString(folder.resolve("labels.txt"), text);
  }
}
