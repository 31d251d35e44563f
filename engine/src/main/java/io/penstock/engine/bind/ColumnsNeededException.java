package io.penstock.engine.bind;

import io.penstock.spi.store.TableName;
import io.penstock.spi.type.Widening;
import org.jspecify.annotations.Nullable;

/**
 * A parser needs a table to be described, created or widened. Only the sender has a connection, so
 * it does that and has the block parsed again.
 */
public final class ColumnsNeededException extends RuntimeException {
  private enum Need {
    COLUMNS,
    IF_EXISTS,
    CHANGE_STREAM
  }

  private final TableName table;
  private final Need need;

  private final @Nullable Widening widening;

  public ColumnsNeededException(TableName table) {
    this(table, null, Need.COLUMNS);
  }

  ColumnsNeededException(TableName table, Widening widening) {
    this(table, widening, Need.COLUMNS);
  }

  private ColumnsNeededException(TableName table, @Nullable Widening widening, Need need) {
    super("Table " + table + " lacks columns that a record needs", null, false, false);
    this.table = table;
    this.widening = widening;
    this.need = need;
  }

  /** Asks only for a description, and may do without. */
  public static ColumnsNeededException ifExists(TableName table) {
    return new ColumnsNeededException(table, null, Need.IF_EXISTS);
  }

  /**
   * Asks for a new description, because the table's records have turned out to be change events.
   */
  public static ColumnsNeededException asChangeStream(TableName table) {
    return new ColumnsNeededException(table, null, Need.CHANGE_STREAM);
  }

  public boolean isForChangeStream() {
    return need == Need.CHANGE_STREAM;
  }

  public boolean isOptional() {
    return need == Need.IF_EXISTS;
  }

  public TableName table() {
    return table;
  }

  /** Set if it is a wider column that is needed. */
  public @Nullable Widening widening() {
    return widening;
  }
}
