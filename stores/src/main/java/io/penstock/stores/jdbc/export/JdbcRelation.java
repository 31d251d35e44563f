package io.penstock.stores.jdbc.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.export.Scan;
import io.penstock.spi.export.Selection;
import io.penstock.spi.row.Value;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.jdbc.JdbcDialect;
import io.penstock.stores.jdbc.JdbcDialect.Trait;
import io.penstock.stores.jdbc.JdbcSession;
import io.penstock.stores.jdbc.type.JdbcType;
import io.penstock.stores.jdbc.type.StandardValues;
import io.penstock.stores.jdbc.type.Values;
import io.penstock.stores.sql.export.ScanSql;
import io.penstock.stores.sql.export.SqlRelation;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A table, view or query to export. How a database escapes text is not known, so each bound is a
 * parameter: {@link #literal} leaves a mark, which {@link #prepare} replaces.
 *
 * @param quote the identifier quote, which may be empty
 */
record JdbcRelation(
    Selection selection,
    List<Field> fields,
    List<JdbcType> types,
    List<String> key,
    JdbcDialect dialect,
    String quote)
    implements SqlRelation {
  private static final Pattern MARK = Pattern.compile("\0(\\d+):(\\w*)\0");

  JdbcType type(String column) {
    return types.get(fields.indexOf(field(column)));
  }

  /** Some databases take a key as a mere hint. */
  @Override
  public boolean keyIsUnique() {
    return !key.isEmpty() && dialect.has(Trait.KNOWN);
  }

  @Override
  public String quote(String identifier) {
    return JdbcSession.quote(identifier, quote);
  }

  @Override
  public String literal(String column, String text) {
    String mark =
        "\0"
            + names().indexOf(column)
            + ":"
            + HexFormat.of().formatHex(text.getBytes(UTF_8))
            + "\0";
    return dialect.newValues().ordered(type(column), mark);
  }

  @Override
  public String column(String name) {
    return dialect.newValues().ordered(type(name), output(name));
  }

  @Override
  public String output(String name) {
    return SqlRelation.super.column(name);
  }

  /**
   * Many databases cannot sort large objects. If equal rows then change places, a resume notices
   * and stops.
   */
  @Override
  public List<String> tieBreakers(List<String> columns) {
    Set<Integer> unsortable =
        Set.of(
            Types.CLOB,
            Types.NCLOB,
            Types.BLOB,
            Types.LONGVARCHAR,
            Types.LONGNVARCHAR,
            Types.LONGVARBINARY,
            Types.OTHER);
    List<String> sortable =
        columns.stream()
            .filter(name -> dialect.has(Trait.KNOWN) || !unsortable.contains(type(name).code()))
            .toList();
    return SqlRelation.super.tieBreakers(sortable);
  }

  @Override
  public String firstRowOnly() {
    return dialect.firstRowOnly();
  }

  @Override
  public String random() {
    return dialect.random();
  }

  @Override
  public boolean comparesRows() {
    return dialect.has(Trait.COMPARES_ROWS);
  }

  PreparedStatement prepare(Connection connection, Scan scan) throws SQLException {
    // Standard SQL has no random numbers, so a sample is all rows, which the planner thins out.
    boolean all = !dialect.has(Trait.KNOWN) && scan.rows() instanceof Scan.Sample;
    Scan read =
        all
            ? new Scan(
                scan.columns(), scan.order(), scan.nullColumns(), scan.span(), new Scan.All(false))
            : scan;
    return prepare(connection, ScanSql.of(this, read), scan);
  }

  /** Selects the bytes of each row's long values. It is for PostgreSQL and H2. */
  PreparedStatement prepareWidths(Connection connection, Scan scan) throws SQLException {
    String width =
        scan.columns().stream()
            .filter(name -> !BoundedFetches.isAlwaysSmall(field(name).type()))
            .map(name -> " + COALESCE(OCTET_LENGTH(" + measurable(name) + "), 0)")
            .collect(Collectors.joining("", "CAST(0 AS BIGINT)", ""));
    return prepare(connection, ScanSql.select(width, this, scan), scan);
  }

  private String measurable(String name) {
    JdbcType type = type(name);
    return type.logical().kind() == TypeKind.BYTES || type.code() == Types.CLOB
        ? output(name)
        : "CAST(" + output(name) + " AS VARCHAR)";
  }

  private PreparedStatement prepare(Connection connection, String sql, Scan scan)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(MARK.matcher(sql).replaceAll("?"));
    Values values = dialect.newValues();
    Matcher marks = MARK.matcher(sql);
    for (int index = 1; marks.find(); index++) {
      int column = Integer.parseInt(marks.group(1));
      String text = new String(HexFormat.of().parseHex(marks.group(2)), UTF_8);
      values.bind(statement, index, types.get(column), parse(fields.get(column), text));
    }
    if (scan.rows() instanceof Scan.Last) {
      statement.setMaxRows(1);
    }
    return statement;
  }

  private Value parse(Field column, String text) throws SQLException {
    Value value = new Value();
    TypeKind kind = column.type().kind();
    if (kind != TypeKind.BYTES && dialect.bindsAsText(text)) {
      value.setText(text);
      return value;
    }
    try {
      StandardValues.set(
          column.type(),
          switch (kind) {
            case BOOLEAN -> Boolean.valueOf(text);
            case INT -> Long.valueOf(text);
            case UINT, DECIMAL -> new BigDecimal(text);
            case BYTES -> Base64.getDecoder().decode(text);
            case DATE -> LocalDate.parse(text);
            case TIME -> LocalTime.parse(text);
            case TIMESTAMP -> LocalDateTime.parse(text);
            case INSTANT -> OffsetDateTime.parse(text);
            default -> text;
          },
          value);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw ScanSql.unfitBound(column.name(), text);
    }
    return value;
  }
}
