package io.penstock.stores.iceberg.catalog;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** A file on the local disk, which keeps its location as the metadata spells it. */
public record LocalFile(String location, Path path) implements InputFile, OutputFile {
  private static final Pattern LOCAL = Pattern.compile("(?s)(?:file:(?://(?:localhost)?)?)?(/.*)");

  /** Null if the location is not local. As in other engines, nothing in it is percent-decoded. */
  public static @Nullable Path pathOf(String location) {
    Matcher local = LOCAL.matcher(location);
    return local.matches() && !local.group(1).startsWith("//") ? Path.of(local.group(1)) : null;
  }

  @Override
  public long getLength() {
    return reader().getLength();
  }

  @Override
  public SeekableInputStream newStream() {
    return reader().newStream();
  }

  @Override
  public boolean exists() {
    return Files.exists(path);
  }

  @Override
  public InputFile toInputFile() {
    return this;
  }

  @Override
  public PositionOutputStream create() {
    return open(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
  }

  @Override
  public PositionOutputStream createOrOverwrite() {
    return open(
        StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE);
  }

  private InputFile reader() {
    return org.apache.iceberg.Files.localInput(path.toFile());
  }

  private PositionOutputStream open(StandardOpenOption... options) {
    try {
      Path folder = path.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      return new DurableOutput(FileChannel.open(path, options));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A commit that survives a power failure must not name a file that does not. */
  private static final class DurableOutput extends PositionOutputStream {
    private final FileChannel channel;
    private final OutputStream out;
    private long position;

    DurableOutput(FileChannel channel) {
      this.channel = channel;
      this.out = new BufferedOutputStream(Channels.newOutputStream(channel));
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int single) throws IOException {
      out.write(single);
      position++;
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
      out.write(bytes, from, count);
      position += count;
    }

    @Override
    public void close() throws IOException {
      if (channel.isOpen()) {
        try (channel) {
          out.flush();
          channel.force(true);
        }
      }
    }
  }
}
