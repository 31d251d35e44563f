package io.penstock.testing.deploy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Finds the newest Java that Penstock supports. */
final class NewestJava {
  private static final int VERSION = 25;

  private NewestJava() {}

  static Path home() throws IOException {
    String given = System.getProperty("newest.java.home");
    if (given != null) {
      return Path.of(given);
    }
    try (Stream<Path> homes = Files.list(Path.of("/usr/lib/jvm"))) {
      for (Path home : homes.toList()) {
        Path release = home.resolve("release");
        if (Files.exists(release)
            && Files.readString(release).contains("JAVA_VERSION=\"" + VERSION)) {
          return home;
        }
      }
    }
    throw new AssertionError(
        "Install Java " + VERSION + " under /usr/lib/jvm, or give -Dnewest.java.home");
  }
}
