package io.penstock.storage.source;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Folders of files. Paths start with a slash. Threads may open its files side by side. */
interface SourceFolder extends Closeable {
  /** A file, or a folder if that is null. */
  record Node(String path, @Nullable SourceFile file) {
    String name() {
      return path.substring(path.lastIndexOf('/') + 1);
    }
  }

  @Nullable Node find(String path) throws IOException;

  /** What lies directly in a folder, in any order. */
  List<Node> children(String folder) throws IOException;

  @Override
  default void close() throws IOException {}

  static String join(String folder, String name) {
    return folder.endsWith("/") ? folder + name : folder + "/" + name;
  }
}
