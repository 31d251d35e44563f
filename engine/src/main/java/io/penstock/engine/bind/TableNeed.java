package io.penstock.engine.bind;

import io.penstock.spi.store.TableName;
import io.penstock.spi.type.Widening;
import org.jspecify.annotations.Nullable;

/**
 * What a parser needs of a table. Only the sender has a connection, so it describes, creates or
 * alters the table, and has the block parsed again.
 *
 * @param widening set if it is a wider column that is needed
 */
public record TableNeed(TableName table, Kind kind, @Nullable Widening widening) {
  /** Why it is needed. */
  public enum Kind {
    /** It must have columns that fit a record. */
    COLUMNS,
    /** Only its description is wanted, and the parser can do without. */
    IF_EXISTS,
    /** It must be described anew, as its records have turned out to be change events. */
    CHANGE_STREAM
  }

  public TableNeed(TableName table, Kind kind) {
    this(table, kind, null);
  }
}
