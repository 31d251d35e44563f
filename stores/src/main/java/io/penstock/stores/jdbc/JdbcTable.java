package io.penstock.stores.jdbc;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueCodec;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.ForeignKeys;
import io.penstock.spi.store.Layout;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.TableTraits;
import io.penstock.spi.store.screen.TableConstraints;
import io.penstock.stores.jdbc.JdbcDialect.Trait;
import io.penstock.stores.jdbc.type.JdbcType;
import io.penstock.stores.jdbc.type.Values;
import io.penstock.stores.sql.ChangeSql;
import io.penstock.stores.sql.RowSql;
import io.penstock.stores.sql.RowsLayout;
import io.penstock.stores.sql.SpanWriter;
import io.penstock.stores.sql.rules.Rule;
import io.penstock.stores.sql.rules.Rule.Kind;
import io.penstock.stores.sql.rules.RuledTable;
import java.nio.ByteBuffer;
import java.sql.Types;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table or view. */
record JdbcTable(
    TableName name,
    Description description,
    String quotedName,
    List<String> quotedColumns,
    List<Column> columns,
    JdbcDialect dialect,
    ForeignKeys foreignKeys,
    List<Rule> rules,
    @Nullable TableConstraints knownConstraints)
    implements RuledTable {
  /** Rows that are kept by {@link ValueCodec} until they are bound. */
  record Rows(JdbcTable table, Change change, ByteSink bytes, int count)
      implements SpanWriter.TablePacket {
    /** Decodes the rows one at a time. It can be iterated once. */
    Iterable<Value[]> values() {
      ByteBuffer in = ByteBuffer.wrap(bytes.array(), 0, bytes.size());
      return () -> IntStream.range(0, count).mapToObj(row -> read(in)).iterator();
    }

    private Value[] read(ByteBuffer in) {
      Value[] row = new Value[change.columns().size()];
      for (int position = 0; position < row.length; position++) {
        row[position] = new Value();
        ValueCodec.read(in, row[position]);
      }
      return row;
    }
  }

  static JdbcTable of(
      TableName name,
      Description description,
      JdbcSession session,
      ForeignKeys foreignKeys,
      List<Rule.Part> rules) {
    List<Column> columns =
        description.attributes().stream()
            .map(
                column ->
                    new Column(
                        column.name(),
                        column.type().logical(),
                        column.nullable(),
                        column.fill(),
                        column.inferred()))
            .toList();
    Set<Kind> suspended =
        foreignKeys.areSuspended()
            ? Set.of(Kind.REFERENCE, Kind.REFERRER, Kind.SELF_REFERENCE)
            : Set.of();
    JdbcTable table =
        new JdbcTable(
            name,
            description,
            session.quote(description.name()),
            columns.stream().map(column -> session.quote(column.name())).toList(),
            columns,
            session.dialect(),
            foreignKeys,
            RuledTable.rulesOf(
                rules.stream().filter(rule -> !suspended.contains(rule.kind())).toList(), columns),
            null);
    return new JdbcTable(
        name,
        description,
        table.quotedName,
        table.quotedColumns,
        columns,
        table.dialect,
        foreignKeys,
        table.rules,
        table.dialect.knownConstraints(session.connection(), table));
  }

  /** Whether the change has anything to write to a row that exists. */
  static boolean updates(Change change) {
    return change.action() != Change.Action.IGNORE && !change.valueColumns().isEmpty();
  }

  @Override
  public TableTraits traits() {
    return dialect.traits();
  }

  @Override
  public Layout layout(List<Integer> columnIndexes) {
    return layout(Change.insert(columnIndexes));
  }

  @Override
  public RowsLayout layout(Change change) {
    requireComparable(change.version());
    JdbcType[] types = typesOf(change);
    Values values = dialect.newValues();
    RowsLayout.Encoding encoding =
        (row, out) -> {
          for (int i = 0; i < types.length; i++) {
            try {
              values.check(types[i], row[i]);
            } catch (BadRowException e) {
              throw e.inColumn(columns.get(change.columns().get(i)).name());
            }
            ValueCodec.write(row[i], out);
          }
        };
    return new RowsLayout(encoding, (bytes, count) -> new Rows(this, change, bytes, count));
  }

  @Override
  public boolean mayWiden(int column) {
    return dialect.mayWiden(description, description.attributes().get(column));
  }

  @Override
  public List<Integer> primaryKey() {
    return IntStream.range(0, columns.size())
        .filter(i -> description.key().contains(columns.get(i).name()))
        .boxed()
        .toList();
  }

  @Override
  public boolean checksValues() {
    return RuledTable.super.checksValues()
        || knownConstraints == null
        || knownConstraints.hasOtherChecks();
  }

  @Override
  public boolean acceptsLaterParents() {
    return has(Kind.SELF_REFERENCE)
        || rules(Kind.REFERENCE).anyMatch(rule -> rule.detail().equals(quotedName));
  }

  @Override
  public boolean comparesTextBytewise(int column) {
    return typeOf(column).code() == Types.VARCHAR && RuledTable.super.comparesTextBytewise(column);
  }

  JdbcType typeOf(int column) {
    return description.attributes().get(column).type();
  }

  JdbcType[] typesOf(Change change) {
    return change.columns().stream().map(this::typeOf).toArray(JdbcType[]::new);
  }

  RowSql sql(Change change) {
    return new RowSql(quotedName, change, quotedColumns::get);
  }

  /** The start of an INSERT, up to its values. */
  String insertInto(Change change) {
    return "INSERT INTO " + quotedName + insertedColumns(change);
  }

  /**
   * ON CONFLICT makes and checks the row that it would insert even if it then does not, so that
   * must neither fail nor use up a sequence.
   */
  boolean takesOnConflict(Change change) {
    if (!dialect.has(Trait.ON_CONFLICT) || !refusesDuplicates(change.key())) {
      return false;
    }
    if (checksValues()) {
      boolean storesEachRow = change.action() == Change.Action.UPSERT && change.version() == null;
      return isWholeRow(change)
          && (storesEachRow
              || (change.isSet()
                  && knownConstraints != null
                  && !knownConstraints.hasOtherChecks()));
    }
    return IntStream.range(0, columns.size())
        .filter(column -> !change.columns().contains(column))
        .mapToObj(description.attributes()::get)
        .allMatch(left -> !left.identity() && (left.nullable() || left.fill() != Column.Fill.NONE));
  }

  String onConflict(Change change) {
    String conflict = " ON CONFLICT (" + ChangeSql.list(change.key(), quotedColumns::get) + ") DO ";
    if (!updates(change)) {
      return conflict + "NOTHING";
    }
    IntFunction<String> excluded = column -> "excluded." + quotedColumns.get(column);
    ChangeSql sql = new ChangeSql(quotedName, change, quotedColumns::get, excluded, null);
    String newer = sql.isNewer(excluded);
    return conflict
        + "UPDATE SET "
        + sql.assignments(change.valueColumns(), excluded)
        + (newer == null ? "" : " WHERE " + newer);
  }

  /** What follows the table's name in an INSERT, or that word in a MERGE, up to the values. */
  String insertedColumns(Change change) {
    return change.columns().isEmpty()
        ? ""
        : " ("
            + ChangeSql.list(change.columns(), quotedColumns::get)
            + ")"
            + (dialect.has(Trait.FULL_FEATURED) && writesIdentity(change)
                ? " OVERRIDING SYSTEM VALUE"
                : "");
  }

  boolean writesIdentity(Change change) {
    return change.columns().stream()
        .anyMatch(column -> description.attributes().get(column).identity());
  }

  private void requireComparable(@Nullable Integer version) {
    if (version != null) {
      dialect.requireComparable(name, description.attributes().get(version));
    }
  }
}
