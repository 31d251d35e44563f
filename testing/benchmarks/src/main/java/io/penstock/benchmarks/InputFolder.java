package io.penstock.benchmarks;

import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.TempFolder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The files that loads read. Each is written when it is first asked for. */
public final class InputFolder {
  public interface Maker {
    void make(Path file) throws IOException;
  }

  public interface Contents {
    void writeTo(OutputStream out) throws IOException;
  }

  private @Nullable Path folder;

  public InputFolder(Options options) {
    folder = options.inputs;
  }

  public Path written(String name, Contents contents) {
    return made(
        name,
        file -> {
          try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
            contents.writeTo(out);
          }
        });
  }

  /** The file gets its name when it is whole, since a later run may find it. */
  public Path made(String name, Maker maker) {
    if (folder == null) {
      folder = TempFolder.create("inputs").path();
    }
    Path file = folder.toAbsolutePath().resolve(name);
    try {
      if (!Files.exists(file)) {
        Files.createDirectories(file.getParent());
        Path draft = file.resolveSibling(".draft-" + file.getFileName());
        maker.make(draft);
        Files.move(draft, file);
      }
      return file;
    } catch (IOException e) {
      throw new StackException("Could not write " + file, e);
    }
  }
}
