package io.penstock.operations.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.type.DataType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A row as bytes: for each column a header and then its text, as {@link CellWriter} spells it. The
 * header says that the cell is null, or absent, or how long it is.
 */
public final class Cells {
  private static final int NULL = 0;
  private static final int ABSENT = 1;
  private static final int EMPTY = 2;

  /** The length follows as an int. */
  private static final int LONG = 255;

  private final byte[] bytes;
  private int column = -1;
  private int start;
  private int textStart;
  private int end;

  /** A cursor before the first cell. */
  public Cells(byte[] bytes) {
    this.bytes = bytes;
  }

  /** A cursor on this column's cell. */
  public static Cells at(byte[] bytes, int column) {
    Cells cells = new Cells(bytes);
    while (cells.column < column) {
      cells.next();
    }
    return cells;
  }

  /**
   * The cells of these columns alone. One that is absent becomes null.
   *
   * @param folded the columns whose texts are {@linkplain LooseKeys#fold folded}
   */
  public static ByteBuffer select(byte[] bytes, BitSet columns, BitSet folded) {
    ByteBuffer view = folded.isEmpty() ? viewOf(bytes, columns) : null;
    if (view != null) {
      return view;
    }
    ByteSink selected = new ByteSink(32);
    Cells cell = new Cells(bytes);
    for (int last = columns.length() - 1; cell.column < last && cell.next(); ) {
      if (columns.get(cell.column)) {
        String text = folded.get(cell.column) ? cell.text() : null;
        if (cell.isAbsent()) {
          putNull(selected);
        } else if (text != null) {
          int start = begin(selected);
          selected.put(LooseKeys.fold(text).getBytes(UTF_8));
          end(start, selected);
        } else {
          cell.copyTo(selected);
        }
      }
    }
    return ByteBuffer.wrap(selected.array(), 0, selected.size());
  }

  /** Whether no cell is absent. */
  public static boolean isComplete(byte[] bytes) {
    for (Cells cell = new Cells(bytes); cell.next(); ) {
      if (cell.isAbsent()) {
        return false;
      }
    }
    return true;
  }

  /** Null unless the columns are adjacent and none is absent, so that nothing needs copying. */
  private static @Nullable ByteBuffer viewOf(byte[] bytes, BitSet columns) {
    int first = columns.nextSetBit(0);
    if (first < 0 || columns.nextClearBit(first) != columns.length()) {
      return null;
    }
    int from = 0;
    int to = 0;
    for (int column = 0, end = columns.length(); column < end; column++) {
      if (to == bytes.length || (column >= first && bytes[to] == ABSENT)) {
        return null;
      }
      from = column == first ? to : from;
      to = endOf(bytes, to);
    }
    return ByteBuffer.wrap(bytes, from, to - from);
  }

  private static int endOf(byte[] bytes, int start) {
    int header = bytes[start] & 0xFF;
    return header == LONG
        ? start + 1 + Integer.BYTES + ByteBuffer.wrap(bytes).getInt(start + 1)
        : start + 1 + Math.max(0, header - EMPTY);
  }

  public static void putNull(ByteSink out) {
    out.putByte(NULL);
  }

  public static void putAbsent(ByteSink out) {
    out.putByte(ABSENT);
  }

  /** Begins a cell whose text is then appended, and returns where that starts. */
  static int begin(ByteSink out) {
    return out.reserve(1) + 1;
  }

  /** Ends the cell whose text started there. */
  static void end(int textStart, ByteSink out) {
    int length = out.size() - textStart;
    out.array()[textStart - 1] = (byte) Math.min(EMPTY + length, LONG);
    if (EMPTY + length >= LONG) {
      out.putInt(0);
      System.arraycopy(out.array(), textStart, out.array(), textStart + Integer.BYTES, length);
      out.patchInt(textStart, length);
    }
  }

  /** Moves to the next cell, and returns whether there is one. Cells past the end are absent. */
  public boolean next() {
    column++;
    start = end;
    textStart = end;
    if (start == bytes.length) {
      return false;
    }
    textStart += bytes[start] == (byte) LONG ? 1 + Integer.BYTES : 1;
    end = endOf(bytes, start);
    return true;
  }

  public int column() {
    return column;
  }

  public boolean isAbsent() {
    return start == end || bytes[start] == ABSENT;
  }

  /** Null if the cell is null or absent. */
  public @Nullable String text() {
    return isAbsent() || bytes[start] == NULL
        ? null
        : new String(bytes, textStart, end - textStart, UTF_8);
  }

  public boolean isSameAs(Cells other) {
    return Arrays.equals(bytes, start, end, other.bytes, other.start, other.end);
  }

  /** Compares this version with a stored one. If either is null, this counts as the higher. */
  public int compareAsVersion(Cells stored, DataType type) {
    String old = stored.text();
    String sent = text();
    if (old == null || sent == null) {
      return 1;
    }
    return switch (type.kind()) {
      case INT, UINT, DECIMAL -> new BigDecimal(sent).compareTo(new BigDecimal(old));
      case FLOAT32, FLOAT64 -> Double.compare(Double.parseDouble(sent), Double.parseDouble(old));
      // Times sort as their ISO 8601 texts do, but for the zone after a shorter fraction.
      case INSTANT -> Integer.signum(sent.replace("Z", "").compareTo(old.replace("Z", "")));
      default -> Integer.signum(sent.compareTo(old));
    };
  }

  public void copyTo(ByteSink out) {
    out.put(bytes, start, end - start);
  }
}
