package io.penstock.loader.input;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.storage.source.SourceFile;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How far a file is loaded, as its position's fingerprint holds it.
 *
 * @param records those passed, whether loaded, rejected or left to another shard
 * @param line where the last of them starts
 * @param hash of all of them, in order
 * @param stamp see {@link SourceFile#stamp}
 * @param end null unless the file is finished
 */
record Checkpoint(long records, long line, long hash, String stamp, @Nullable End end) {
  static final Checkpoint START = new Checkpoint(0, 0, 0, "", null);

  private static final Pattern TEXT =
      Pattern.compile(
          "v1;records=(\\d{1,18});line=(\\d{1,18});hash=(\\p{XDigit}{1,16});stamp=([^;]*)(?:;finished=(\\p{XDigit}{1,16})/(\\d{1,9})(?:;sample=((?:[\\w-]{4})*+(?:[\\w-]{2,3})?))?)?");

  /**
   * What tells a file that differs only in some records.
   *
   * @param sample a {@link RowSample}; empty in positions that an earlier release stored
   */
  record End(long hashBeforeLast, int lastLength, String sample) {}

  /** A position with no fingerprint is one that a first insert in doubt has left. */
  static Checkpoint of(@Nullable SourcePosition position) {
    if (position == null || position.fingerprint() == null) {
      return START;
    }
    Matcher parts = TEXT.matcher(position.fingerprint());
    if (!parts.matches()) {
      throw unknownVersion();
    }
    return new Checkpoint(
        Long.parseLong(parts.group(1)),
        Long.parseLong(parts.group(2)),
        Long.parseUnsignedLong(parts.group(3), 16),
        parts.group(4),
        parts.group(5) == null
            ? null
            : new End(
                Long.parseUnsignedLong(parts.group(5), 16),
                Integer.parseInt(parts.group(6)),
                Objects.requireNonNullElse(parts.group(7), "")));
  }

  static FatalException unknownVersion() {
    return new FatalException(
        "A stored position is damaged, or was written by a newer Penstock. Upgrade, or give --restart.");
  }

  boolean finished() {
    return end != null;
  }

  /** The same for the same records, wherever they lie. */
  String content() {
    return records + "/" + hash + "/" + finished();
  }

  @Override
  public String toString() {
    return "v1;records="
        + records
        + ";line="
        + line
        + ";hash="
        + Long.toHexString(hash)
        + ";stamp="
        + stamp
        + (end == null
            ? ""
            : ";finished="
                + Long.toHexString(end.hashBeforeLast())
                + "/"
                + end.lastLength()
                + (end.sample().isEmpty() ? "" : ";sample=" + end.sample()));
  }
}
