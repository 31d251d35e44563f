package io.penstock.stores.sql.rules;

import io.penstock.spi.store.screen.Constraint;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A constraint of a table, or another fact that bears on how its rows may be written.
 *
 * @param columns their indexes in the table
 * @param parentColumns for a foreign key, the column that each of them refers to
 */
public record Rule(
    Kind kind, String name, List<Integer> columns, String detail, List<String> parentColumns) {
  /** Constraints come in the order in which databases test them. */
  public enum Kind {
    /** The detail is its condition. */
    CHECK,
    /** An index on whole columns and all rows. */
    UNIQUE,
    /** The same, with nulls that equal each other. */
    UNIQUE_WITH_NULLS,
    /** A foreign key. The detail is the parent's quoted, full name. */
    REFERENCE,
    /** A foreign key that refers to these columns. The detail is its action on delete. */
    REFERRER,
    /** A foreign key leads from the table to itself, and is checked at the end of a statement. */
    SELF_REFERENCE,
    PRIMARY_KEY,
    INDEX,
    VIEW,
    /** A trigger stands in for the view's updates, so their counts say nothing of its rows. */
    INSTEAD_OF,
    /** Values may be refused for a reason that no query can test. */
    OTHER_CHECK,
    /** Texts with different bytes may be equal in these columns or, if none is named, in any. */
    COLLATION,
    /** The column's default is a new value each time. */
    FRESH_DEFAULT,
    /** The database may not enforce its unique keys. */
    UNENFORCED,
    /** The store cannot answer probes about this table. */
    UNSCREENED,
    /** A row may bear on others in ways that are not listed, as through a trigger. */
    OPAQUE,
    /** The same, and only a plain INSERT, UPDATE or DELETE is sure to work, as for a view. */
    INDIRECT
  }

  /** One column of a rule, as a catalog lists it, or a rule that has none. */
  public record Part(
      Kind kind, String name, @Nullable String column, String detail, String parentColumn) {
    public Part(Kind kind, String name, @Nullable String column) {
      this(kind, name, column, "", "");
    }

    /** Reads a row with these five values. */
    public static Part read(ResultSet row) throws SQLException {
      return new Part(
          Kind.valueOf(row.getString(1).strip()),
          text(row, 2),
          row.getString(3),
          text(row, 4),
          text(row, 5));
    }

    private static String text(ResultSet row, int index) throws SQLException {
      return Objects.requireNonNullElse(row.getString(index), "");
    }
  }

  /** Joins the parts of one rule. If one names a column that the table lacks, nothing is known. */
  static Rule of(List<Part> parts, List<String> columnNames) {
    Part first = parts.get(0);
    List<Integer> columns =
        parts.stream()
            .map(Part::column)
            .filter(Objects::nonNull)
            .map(columnNames::indexOf)
            .toList();
    return new Rule(
        columns.contains(-1) ? Kind.OPAQUE : first.kind(),
        first.name(),
        columns,
        first.detail(),
        parts.stream().map(Part::parentColumn).toList());
  }

  public boolean isUnique() {
    return kind == Kind.UNIQUE || kind == Kind.UNIQUE_WITH_NULLS;
  }

  public boolean isOn(List<Integer> key) {
    return columns.containsAll(key) && key.containsAll(columns);
  }

  @Nullable Constraint asConstraint() {
    String violation = "the row violates %s constraint \"" + name.replace("%", "%%") + "\"";
    return switch (kind) {
      case CHECK -> new Constraint.Check(violation.formatted("check"), columns, detail);
      case UNIQUE, UNIQUE_WITH_NULLS ->
          new Constraint.Unique(violation.formatted("unique"), columns, kind != Kind.UNIQUE);
      case REFERENCE ->
          new Constraint.Reference(
              violation.formatted("foreign key"), columns, detail, parentColumns);
      default -> null;
    };
  }
}
