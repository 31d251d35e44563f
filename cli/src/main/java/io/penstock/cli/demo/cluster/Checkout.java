package io.penstock.cli.demo.cluster;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** What the build has left in the checkout that {@code penstock.home} names. */
public final class Checkout {
  private Checkout() {}

  public static Path resolve(String path) {
    return Path.of(System.getProperty("penstock.home", "."), path).toAbsolutePath().normalize();
  }

  public static String version() {
    try (InputStream version = Checkout.class.getResourceAsStream("/io/penstock/cli/version")) {
      return new String(Objects.requireNonNull(version).readAllBytes(), StandardCharsets.UTF_8)
          .strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** False when the command runs from its own archive. */
  public static boolean exists() {
    return Files.exists(resolve("pom.xml"));
  }

  /** The archive without DuckDB. */
  public static Path archive() {
    return resolve("connector/target/penstock-kafka-connect-" + version() + ".zip");
  }

  public static Path fullArchive() {
    return resolve("connector/target/penstock-kafka-connect-" + version() + "-full.zip");
  }

  public static Path commandArchive() {
    return resolve("cli/target/penstock-cli-" + version() + ".zip");
  }

  /** A file that holds the class path of Kafka's own jars. */
  public static Path kafkaClassPathFile() {
    return resolve("cli/kafka/target/classpath");
  }

  /** Unzips one of the archives into a temporary folder, which then serves as a plugin path. */
  public static Path install(Path archive) {
    Path pluginPath = TempFolder.create("plugins").path();
    try (ZipFile zip = new ZipFile(archive.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        Path target = pluginPath.resolve(entry.getName());
        if (!entry.isDirectory()) {
          Files.createDirectories(target.getParent());
          try (InputStream content = zip.getInputStream(entry)) {
            Files.copy(content, target);
          }
        }
      }
    } catch (IOException e) {
      throw unreadable(archive, e);
    }
    return pluginPath;
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static StackException unreadable(Path file, IOException cause) {
    return new StackException("Could not use " + file + ", which `mvn package` makes", cause);
  }
}
