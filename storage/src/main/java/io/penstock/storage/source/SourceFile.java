package io.penstock.storage.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A file, a pipe or the body of a URL, as it was when it was listed.
 *
 * @param name the same in each run, and free of credentials
 * @param path what its extension and its folders are read from
 * @param size {@link #UNKNOWN} if it cannot be told beforehand
 * @param version changes when the content does, as a time of modification
 */
public record SourceFile(
    String name, String path, long size, String version, Kind kind, Opener opener) {
  public static final long UNKNOWN = -1;

  private static final int SAMPLE_BYTES = 1 << 20;

  /** How it can be read. */
  public enum Kind {
    LOCAL,
    /** Remote, from any offset. */
    RANGED,
    /** Remote, from its start only. */
    STREAMED,
    /** Once. Its opener is a {@link Pipe}. */
    PIPE
  }

  /** Opens the bytes from an offset, which is 0 unless the file is seekable. */
  public interface Opener {
    /** The stream may go on past the length, which is {@link Long#MAX_VALUE} for all the rest. */
    InputStream open(long offset, long length) throws IOException;

    /**
     * The file's version now, where opening does not check it by itself. No stream of the caller's
     * is open.
     */
    default @Nullable String versionNow() throws IOException {
      return null;
    }

    /** What changes with the content even if the version is set back, or else an empty text. */
    default String changeMark() throws IOException {
      return "";
    }
  }

  public boolean isSeekable() {
    return kind == Kind.LOCAL || kind == Kind.RANGED;
  }

  public String fileName() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** All its bytes. If they are not as many as were listed, the stream fails instead of ending. */
  public InputStream open() throws IOException {
    return new CountedInput(opener.open(0, Long.MAX_VALUE), bytes -> {}, size);
  }

  /** Reads a stretch of a seekable file. The last one also checks that the file has not grown. */
  public byte[] read(long offset, int length) throws IOException {
    byte[] bytes = new byte[length];
    boolean isLast = offset + length == size;
    try (InputStream in = opener.open(offset, isLast ? Long.MAX_VALUE : length)) {
      if (in.readNBytes(bytes, 0, length) < length || (isLast && in.read() >= 0)) {
        throw CountedInput.resized(size);
      }
    }
    requireUnchanged();
    return bytes;
  }

  /** Fails if what has been read of it in parts may be of another version. */
  public void requireUnchanged() throws IOException {
    String now = opener.versionNow();
    if (now != null && !now.equals(version)) {
      throw new IOException("it was changed or replaced while it was read");
    }
  }

  /**
   * Tells this content from others without reading much of it: by the size, the first mebibyte and,
   * if there is more, the version. It is empty unless the file is seekable.
   */
  public String stamp() throws IOException {
    if (!isSeekable()) {
      return "";
    }
    CRC32C checksum = new CRC32C();
    checksum.update(read(0, (int) Math.min(size, SAMPLE_BYTES)));
    checksum.update((size > SAMPLE_BYTES ? version + opener.changeMark() : "").getBytes(UTF_8));
    return size + "-" + Long.toHexString(checksum.getValue());
  }
}
