package io.penstock.spi.log;

import io.penstock.spi.export.Relation;
import io.penstock.spi.row.Row;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One change to a table, or one row of its snapshot. It is reused, so it and its values last only
 * until the next change is read. The slots of both rows are those of the table's {@link
 * Relation#fields}, and hold values as a {@link io.penstock.spi.export.RowStream} does.
 */
public final class LogChange {
  /**
   * The {@code source.version} of exported events, by which the sink knows them from Debezium's.
   */
  public static final String EXPORTER = "penstock";

  /** What happened. */
  public enum Kind {
    /** The row was read by a snapshot. */
    READ,
    INSERT,
    UPDATE,
    DELETE,
    /** All rows were removed. Neither row has values. */
    TRUNCATE
  }

  /** How much the log holds of the row as it was before the change. */
  public enum Before {
    /** Nothing. In an update, this means that the columns that identify the row are unchanged. */
    NONE,
    /** The columns that identify the row in the log. The others are absent. */
    IDENTITY,
    /** Every column that the log carries. */
    FULL
  }

  private final Row before = new Row();
  private final Row after = new Row();
  private @Nullable Relation table;
  private Kind kind = Kind.READ;
  private Before beforeHolds = Before.NONE;
  private String database = "";
  private long position;
  private long previousCommit;
  private long transactionId;
  private long commitMicros;

  /**
   * The table as it was at this change, named with its schema. The instance stays the same until
   * the table is altered, so plans can be cached by its identity. A partition's changes come as
   * those of the table that was chosen.
   */
  public Relation table() {
    return Objects.requireNonNull(table);
  }

  public Kind kind() {
    return kind;
  }

  public boolean isSnapshot() {
    return kind == Kind.READ;
  }

  public Before beforeHolds() {
    return beforeHolds;
  }

  /** The old row of an update or a delete, as far as {@link #beforeHolds} says. */
  public Row before() {
    return before;
  }

  /**
   * The new row of a read, an insert or an update. In an update, a value is absent if it is large
   * and unchanged, and the log therefore has it in neither row.
   */
  public Row after() {
    return after;
  }

  public String database() {
    return database;
  }

  /** Where the change is in the log, or where its snapshot was taken. Changes can share one. */
  public long position() {
    return position;
  }

  /** Where the transaction before this one ended, or 0 if that is not known. */
  public long previousCommit() {
    return previousCommit;
  }

  /** It is 0 in a snapshot. */
  public long transactionId() {
    return transactionId;
  }

  /** When the transaction committed or the snapshot was taken, in microseconds since 1970. */
  public long commitMicros() {
    return commitMicros;
  }

  public void database(String name) {
    database = name;
  }

  /** Sets what all changes of a transaction or a snapshot share. */
  public void transaction(long id, long committedAtMicros, long previousCommitEnd) {
    transactionId = id;
    commitMicros = committedAtMicros;
    previousCommit = previousCommitEnd;
  }

  /** Starts the next change, and makes room in both rows for the table's columns. */
  public void start(Relation changedTable, Kind newKind, Before newBeforeHolds, long newPosition) {
    table = changedTable;
    kind = newKind;
    beforeHolds = newBeforeHolds;
    position = newPosition;
    before.ensureSlots(changedTable.fields().size());
    after.ensureSlots(changedTable.fields().size());
  }
}
