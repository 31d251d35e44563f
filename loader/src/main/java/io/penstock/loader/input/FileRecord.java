package io.penstock.loader.input;

import io.penstock.spi.format.ByteRange;
import io.penstock.spi.offset.SourceId;

/** One record of a file, as a range of the chunk that it was read in. */
sealed class FileRecord implements LoadRecord, ByteRange {
  /** This object, and the references to it. */
  private static final int OVERHEAD = 72;

  /**
   * What is the same for many records.
   *
   * @param unit what places a record
   * @param firstOffset that of the file's first record
   */
  record Origin(
      SourceId source, String name, Unit unit, String stamp, long firstOffset, RecordLayout form) {
    Origin with(Unit otherUnit, RecordLayout otherForm) {
      return new Origin(source, name, otherUnit, stamp, firstOffset, otherForm);
    }
  }

  enum Unit {
    LINE,
    ROW,
    /** Of JSON, which may have all its elements in one line. */
    ELEMENT
  }

  private final Origin origin;
  private final byte[] array;
  private final int from;
  private final int length;
  private final long index;
  private final long line;
  private final long hash;

  FileRecord(Origin origin, byte[] array, int from, int length, long index, long line, long hash) {
    this.origin = origin;
    this.array = array;
    this.from = from;
    this.length = length;
    this.index = index;
    this.line = line;
    this.hash = hash;
  }

  @Override
  public SourceId source() {
    return origin.source();
  }

  @Override
  public long offset() {
    return origin.firstOffset() + index;
  }

  @Override
  public RecordLayout form() {
    return origin.form();
  }

  @Override
  public String fingerprint() {
    return new Checkpoint(
            isEnd() ? index : index + 1,
            line,
            hash,
            origin.stamp(),
            this instanceof End last ? last.end : null)
        .toString();
  }

  @Override
  public String place() {
    return switch (origin.unit()) {
          case LINE -> "Line " + line;
          case ROW -> "Row " + line;
          case ELEMENT -> "Element " + (index + 1) + " at line " + line;
        }
        + " of "
        + origin.name();
  }

  @Override
  public Object value() {
    return this;
  }

  @Override
  public byte[] array() {
    return array;
  }

  @Override
  public int from() {
    return from;
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public long valueBytes() {
    return length;
  }

  @Override
  public long heldBytes() {
    return (long) length + OVERHEAD;
  }

  /** One that its reader has found fault with. */
  static final class Faulty extends FileRecord {
    private final String fault;

    Faulty(FileRecord record, String fault) {
      super(
          record.origin,
          record.array,
          record.from,
          record.length,
          record.index,
          record.line,
          record.hash);
      this.fault = fault;
    }

    @Override
    public String fault() {
      return fault;
    }
  }

  /** What follows the last record, so that the file is finished in the same commit as its rows. */
  static final class End extends FileRecord {
    private final Checkpoint.End end;

    End(Origin origin, long records, long line, long hash, Checkpoint.End end) {
      super(origin, new byte[0], 0, 0, records, line, hash);
      this.end = end;
    }

    @Override
    public boolean isEnd() {
      return true;
    }
  }
}
