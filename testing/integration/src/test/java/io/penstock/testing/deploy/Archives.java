package io.penstock.testing.deploy;

import io.penstock.cli.demo.cluster.Checkout;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The archives that the build has made, each unpacked once. */
final class Archives {
  private static final Map<Path, Path> UNPACKED = new ConcurrentHashMap<>();

  private Archives() {}

  static List<Path> all() {
    return List.of(Checkout.archive(), Checkout.fullArchive(), Checkout.commandArchive());
  }

  /** The one folder at the top, which has the archive's name. */
  static Path folderOf(Path archive) {
    return UNPACKED
        .computeIfAbsent(archive, Checkout::install)
        .resolve(archive.getFileName().toString().replace(".zip", ""));
  }

  /** The names of its jars, without their versions. */
  static List<String> libraries(Path archive) {
    return Arrays.stream(folderOf(archive).resolve("lib").toFile().list())
        .map(Archives::withoutVersion)
        .toList();
  }

  static String withoutVersion(String jar) {
    return jar.replaceFirst("-\\d.*", "");
  }
}
