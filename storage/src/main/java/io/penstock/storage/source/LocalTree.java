package io.penstock.storage.source;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This machine's files and named pipes. */
final class LocalTree implements SourceFolder {
  static SourceFile standardInput() {
    InputStream in = System.in;
    return pipe("standard input", "-", (offset, length) -> in);
  }

  @Override
  public @Nullable Node find(String path) throws IOException {
    Path file = Path.of(path);
    BasicFileAttributes attributes;
    try {
      attributes = Files.readAttributes(file, BasicFileAttributes.class);
    } catch (NoSuchFileException e) {
      return null;
    }
    if (attributes.isDirectory()) {
      return new Node(path, null);
    }
    if (!attributes.isRegularFile()) {
      return new Node(
          path,
          pipe(file.normalize().toString(), path, (offset, length) -> new FileInputStream(path)));
    }
    // However it is reached, it is one file.
    String name = file.toRealPath().toString();
    return new Node(
        path,
        new SourceFile(
            name,
            path,
            attributes.size(),
            attributes.lastModifiedTime().toString(),
            SourceFile.Kind.LOCAL,
            new LocalFile(file)));
  }

  @Override
  public List<Node> children(String folder) throws IOException {
    List<Node> children = new ArrayList<>();
    try (Stream<Path> paths = Files.list(Path.of(folder))) {
      for (Path path : paths.toList()) {
        Node child = find(path.toString());
        if (child != null) {
          children.add(child);
        }
      }
    }
    return children;
  }

  private static SourceFile pipe(String name, String path, SourceFile.Opener opener) {
    return new SourceFile(
        name, path, SourceFile.UNKNOWN, "", SourceFile.Kind.PIPE, new Pipe(opener));
  }

  private record LocalFile(Path path) implements SourceFile.Opener {
    @Override
    public InputStream open(long offset, long length) throws IOException {
      return Channels.newInputStream(FileChannel.open(path).position(offset));
    }

    @Override
    public String versionNow() throws IOException {
      return Files.getLastModifiedTime(path).toString();
    }

    /** Tools such as cp -p and rsync set the time of modification, but none can set this one. */
    @Override
    public String changeMark() throws IOException {
      return path.getFileSystem().supportedFileAttributeViews().contains("unix")
          ? Files.getAttribute(path, "unix:ctime").toString()
          : "";
    }
  }
}
