package io.penstock.stores.clickhouse.export;

import io.penstock.spi.export.Selection;
import io.penstock.spi.type.Field;
import io.penstock.stores.clickhouse.ClickHouseSql;
import io.penstock.stores.clickhouse.TableEngine;
import io.penstock.stores.clickhouse.type.ClickHouseType;
import io.penstock.stores.clickhouse.type.ClickHouseType.Kind;
import io.penstock.stores.clickhouse.type.TypeParser;
import io.penstock.stores.clickhouse.type.TypeSpelling;
import io.penstock.stores.sql.export.SqlRelation;
import java.math.BigInteger;
import java.util.List;

/**
 * A table, view or query to export.
 *
 * @param engine with no name for a query
 */
record ClickHouseRelation(Selection selection, List<DeclaredColumn> columns, TableEngine engine)
    implements SqlRelation {
  private static final String AS_TEXT = "Nullable(String)";

  /** A column as the server describes it. */
  record DeclaredColumn(String name, String typeName, String comment) {
    boolean goesAsText() {
      return !TypeParser.parse(typeName, comment).isSupported();
    }

    ClickHouseType typeRead() {
      return goesAsText() ? TypeParser.parse(AS_TEXT, "") : TypeParser.parse(typeName, comment);
    }
  }

  @Override
  public List<Field> fields() {
    return columns.stream().map(column -> fieldOf(column.name(), column.typeRead())).toList();
  }

  @Override
  public List<String> names() {
    return columns.stream().map(DeclaredColumn::name).toList();
  }

  @Override
  public Field field(String name) {
    return names().contains(name) ? fieldOf(name, typeRead(name)) : SqlRelation.super.field(name);
  }

  @Override
  public List<String> key() {
    return engine.sortingKey().stream().map(index -> columns.get(index).name()).toList();
  }

  /** It is as read with FINAL; elsewhere the key only sorts. */
  @Override
  public boolean keyIsUnique() {
    return engine.replacesRows() && !key().isEmpty();
  }

  @Override
  public String quote(String identifier) {
    return ClickHouseSql.quote(identifier);
  }

  @Override
  public String column(String name) {
    String column = SqlRelation.super.column(name);
    return spelled(name).goesAsText() ? "CAST(" + column + " AS " + AS_TEXT + ")" : column;
  }

  @Override
  public String literal(String column, String text) {
    ClickHouseType type = typeRead(column);
    String quoted = ClickHouseSql.literal(text);
    return switch (type.logical().kind()) {
      // A cast would wrap a starting point that lies outside the type.
      case INT, UINT ->
          type.width() <= Long.BYTES ? new BigInteger(text).toString() : cast(quoted, column);
      case BYTES -> "base64Decode(" + quoted + ")";
      case TIMESTAMP, INSTANT ->
          "toDateTime64(%s, %d, 'UTC')"
              .formatted(
                  ClickHouseSql.literal(text.replace('T', ' ').replace("Z", "")),
                  type.logical().scale());
      default -> type.kind() == Kind.STRING ? quoted : cast(quoted, column);
    };
  }

  /** JSON has no order of its own. */
  @Override
  public List<String> tieBreakers(List<String> names) {
    return names.stream()
        .map(
            name ->
                spelled(name).typeName().contains("JSON")
                    ? "toString(" + column(name) + ")"
                    : column(name))
        .toList();
  }

  @Override
  public String random() {
    return "randCanonical()";
  }

  ClickHouseType typeRead(String column) {
    return spelled(column).typeRead();
  }

  /** Whether a result of this type is read as the column was described. */
  boolean isReadAs(String column, String typeName) {
    DeclaredColumn described = spelled(column);
    return described.goesAsText()
        ? typeName.equals(AS_TEXT)
        : TypeParser.parse(typeName, described.comment()).equals(described.typeRead());
  }

  private String cast(String quoted, String column) {
    TypeSpelling type = TypeSpelling.of(spelled(column).typeName());
    String bare = spelled(column).typeName();
    while (List.of("LowCardinality", "Nullable", "SimpleAggregateFunction").contains(type.name())) {
      bare = type.arguments().get(type.arguments().size() - 1);
      type = TypeSpelling.of(bare);
    }
    return "CAST(" + quoted + " AS " + bare + ")";
  }

  private DeclaredColumn spelled(String name) {
    return columns.get(names().indexOf(name));
  }

  private static Field fieldOf(String name, ClickHouseType type) {
    return new Field(name, type.logical(), type.nullable());
  }
}
