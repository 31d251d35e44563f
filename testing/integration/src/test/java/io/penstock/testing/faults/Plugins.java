package io.penstock.testing.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.TempFolder;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Plugin paths for the harness's workers. */
final class Plugins {
  /** The statements that stop a writer whose claims another has taken. */
  private static final Map<String, String> FENCING =
      Map.of(
          "sql/OffsetTable.java", "throw fenced\\((claim|advances).*;",
          "postgres/PostgresStore.java", "locks\\.lockForWriting\\(.*;");

  private Plugins() {}

  /** The full archive, with the driver of H2 put where a user would put it. */
  static Path complete() throws IOException, URISyntaxException {
    Path plugins = Checkout.install(Checkout.fullArchive());
    Path jar =
        Path.of(org.h2.Driver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Files.copy(jar, lib(plugins).resolve(jar.getFileName()));
    return plugins;
  }

  /**
   * A temporary copy of the plugin, with two classes compiled again without their fencing. The
   * product itself has no switch for that.
   */
  static Path withoutFencing() throws IOException {
    Path plugins = Checkout.install(Checkout.archive());
    Path stores = lib(plugins).resolve("penstock-stores-" + Checkout.version() + ".jar");
    try (TempFolder folder = TempFolder.create("mutant");
        FileSystem jar = FileSystems.newFileSystem(stores)) {
      Path classes = Files.createDirectory(folder.resolve("classes"));
      List<String> arguments =
          new ArrayList<>(
              List.of(
                  "-proc:none",
                  "-d",
                  classes.toString(),
                  "-cp",
                  System.getProperty("java.class.path")));
      for (Map.Entry<String, String> cut : FENCING.entrySet()) {
        Path file = Checkout.resolve("stores/src/main/java/io/penstock/stores/" + cut.getKey());
        String source = Files.readString(file);
        assertThat(source).containsPattern(cut.getValue());
        arguments.add(
            folder
                .write(file.getFileName().toString(), source.replaceAll(cut.getValue(), ""))
                .toString());
      }
      assertThat(
              ToolProvider.getSystemJavaCompiler()
                  .run(null, null, null, arguments.toArray(String[]::new)))
          .isZero();
      try (Stream<Path> files = Files.walk(classes)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          Files.write(jar.getPath(classes.relativize(file).toString()), Files.readAllBytes(file));
        }
      }
    }
    return plugins;
  }

  private static Path lib(Path plugins) {
    return plugins.resolve(plugins.toFile().list()[0]).resolve("lib");
  }
}
