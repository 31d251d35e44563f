package io.penstock.operations.sink;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Finds the classes of converters, transforms and predicates. */
final class Plugins {
  private final ClassLoader loader;

  Plugins(List<Path> path) {
    URL[] jars = path.stream().flatMap(root -> jarsUnder(root).stream()).toArray(URL[]::new);
    loader = new URLClassLoader(jars, Plugins.class.getClassLoader());
  }

  /** Makes the plugin that a setting names, and has the caller configure it. */
  <T> T create(String key, String className, Class<T> type, Consumer<T> configure) {
    try {
      Class<? extends T> found = Class.forName(className, false, loader).asSubclass(type);
      return call(
          () -> {
            T plugin = Utils.newInstance(found);
            configure.accept(plugin);
            return plugin;
          });
    } catch (ClassNotFoundException | ClassCastException | LinkageError e) {
      throw new FatalException(
          "%s=%s is not on the class path (%s). Give its jars with --plugin-path, and its full name if this is an alias."
              .formatted(key, className, e),
          e);
    } catch (RuntimeException e) {
      throw new FatalException(
          Reason.of("%s=%s cannot start: %s", key, className, Reason.from(e)), e);
    }
  }

  /** Runs plugins' code, which may look up classes through the thread, as it can on a worker. */
  <T extends @Nullable Object> T call(Supplier<T> code) {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return code.get();
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  private static List<URL> jarsUnder(Path root) {
    try (Stream<Path> files = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
      List<URL> jars = new ArrayList<>();
      for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).sorted().toList()) {
        jars.add(jar.toUri().toURL());
      }
      return jars;
    } catch (IOException | UncheckedIOException e) {
      throw new FatalException(
          "Cannot read " + root + " (" + e.getClass().getSimpleName() + ").", e);
    }
  }
}
