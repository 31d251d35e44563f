package io.penstock.testing.operate;

import static io.penstock.testing.fixture.ColumnType.INT64;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.memory.CommitProtocol;
import io.penstock.testing.memory.MemoryFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A transform that is on no class path, with its library in a jar of its own. */
class PluginPathIT {
  private static final String TRANSFORM =
      """
      import java.util.Map;
      import org.apache.kafka.common.config.ConfigDef;
      import org.apache.kafka.connect.sink.SinkRecord;
      import org.apache.kafka.connect.transforms.Transformation;

      public class Replace implements Transformation<SinkRecord> {
        private int id;

        public void configure(Map<String, ?> settings) {
          id = Integer.parseInt((String) settings.get("id"));
        }

        public SinkRecord apply(SinkRecord record) {
          byte[] value = Library.row(id);
          // Many libraries find their parts through the thread.
          if (Thread.currentThread().getContextClassLoader().getResource("Library.class") == null) {
            throw new IllegalStateException("The thread has another class loader");
          }
          return record.newRecord(record.topic(), 0, null, null, record.valueSchema(), value, null);
        }

        public ConfigDef config() {
          return new ConfigDef();
        }

        public void close() {}
      }

      class Library {
        static byte[] row(int id) {
          return ("{\\"id\\":" + id + "}").getBytes();
        }
      }
      """;

  @TempDir private static Path folder;

  @AutoClose
  private final OperatedSink sink = new OperatedSink(new MemoryFixture(CommitProtocol.SAVEPOINTS));

  @BeforeAll
  static void buildJars() throws IOException {
    Path source = Files.writeString(folder.resolve("Replace.java"), TRANSFORM);
    run("javac", "-proc:none", "-cp", System.getProperty("java.class.path"), source.toString());
    for (String name : new String[] {"Replace", "Library"}) {
      Path jar = Files.createDirectories(folder.resolve(name + "/lib")).resolve("classes.jar");
      run("jar", "cf", jar.toString(), "-C", folder.toString(), name + ".class");
    }
  }

  @BeforeEach
  void fill() {
    sink.store.createTable("t", INT64.named("id"));
    sink.set("transforms", "r", "transforms.r.type", "Replace", "transforms.r.id", "4711");
    sink.send("{'id':1}");
  }

  @Test
  void runsATransformFromFoldersOfJars() {
    assertThat(preview(folder.toString()).endedWith(0)).contains("4711");
    assertThat(preview(folder + "/Replace," + folder + "/Library/lib/classes.jar").endedWith(0))
        .contains("4711");
  }

  @Test
  void saysInOneLineWhatIsMissing() {
    assertThat(sink.run("preview").failure())
        .contains("transforms.r.type=Replace is not on the class path", "--plugin-path");
    assertThat(preview(folder + "/none").failure()).contains("Cannot read " + folder + "/none");
    assertThat(preview(folder + "/Replace").failure()).contains("Library", "--plugin-path");
    sink.set("transforms.r.id", "many");
    assertThat(preview(folder.toString()).failure()).contains("transforms.r.type=Replace", "many");
  }

  private Run preview(String path) {
    return sink.run("preview --plugin-path=" + path);
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
