package io.penstock.spi.failure;

import com.google.errorprone.annotations.CompileTimeConstant;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The data is at fault: the record is rejected and its neighbours load. It has no stack trace,
 * since it reports on input and can be thrown often.
 *
 * <p>A reason that is not a constant must be a {@link Reason}, which says what in it is a record's
 * value. The compiler checks that.
 */
public final class BadRowException extends PenstockException {
  private static final int NO_GUESS = -1;

  /** What the row conflicts with, which says whether it may yet load. */
  public enum Conflict {
    NONE,
    /** A foreign key, which other records may yet satisfy. */
    REFERENCE,
    /**
     * Its key, which another writer may have added or removed just after a change looked for it.
     */
    KEY
  }

  /**
   * An error of a trigger or an expression may be about one row, or about all. Other rows are tried
   * to find out, and this says what to assume if there are none.
   */
  public enum Doubt {
    /** The row is at fault for certain. */
    NONE,
    LIKELY_ROW,
    LIKELY_SETUP
  }

  private final @Nullable String column;
  private final Reason reason;
  private final Conflict conflict;
  private final int rowsBefore;
  private final Doubt doubt;

  public BadRowException(@CompileTimeConstant String reason) {
    this(Reason.plain(reason));
  }

  public BadRowException(@Nullable String column, @CompileTimeConstant String reason) {
    this(column, Reason.plain(reason));
  }

  public BadRowException(Reason reason) {
    this(null, reason);
  }

  public BadRowException(@Nullable String column, Reason reason) {
    this(column, reason, Conflict.NONE);
  }

  public BadRowException(@Nullable String column, Reason reason, Conflict conflict) {
    this(column, reason, conflict, NO_GUESS, Doubt.NONE);
  }

  private BadRowException(
      @Nullable String column, Reason reason, Conflict conflict, int rowsBefore, Doubt doubt) {
    super(
        column == null ? reason : reason.map(why -> "column \"" + column + "\": " + why),
        null,
        false);
    this.column = column;
    this.reason = reason;
    this.conflict = conflict;
    this.rowsBefore = rowsBefore;
    this.doubt = doubt;
  }

  /**
   * The same refusal of a span, with a guess at how many of its rows came before the bad one. That
   * only says where to look first: a wrong guess costs time, and rejects nothing.
   */
  public BadRowException probablyAfter(int rows) {
    return new BadRowException(column, reason, conflict, rows, doubt);
  }

  public BadRowException with(Doubt newDoubt) {
    return new BadRowException(column, reason, conflict, rowsBefore, newDoubt);
  }

  public Doubt doubt() {
    return doubt;
  }

  public OptionalInt rowsBefore() {
    return rowsBefore == NO_GUESS ? OptionalInt.empty() : OptionalInt.of(rowsBefore);
  }

  /** The same fault, placed in a column unless it already names one. */
  public BadRowException inColumn(String name) {
    return column == null ? new BadRowException(name, reason) : this;
  }

  public @Nullable String column() {
    return column;
  }

  /** The message without its column. */
  public Reason reason() {
    return reason;
  }

  public Conflict conflict() {
    return conflict;
  }
}
