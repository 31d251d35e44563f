package io.penstock.testing.memory;

import io.penstock.spi.store.Column;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the {@code CREATE TABLE} statements of the contracts: integer columns and their keys. */
record CreateTable(TableName name, Definition definition) {
  private static final Pattern STATEMENT = Pattern.compile("CREATE TABLE (\\w+) \\((.*)\\)");
  private static final Pattern COMMA_OUTSIDE_PARENTHESES = Pattern.compile(", (?![^(]*\\))");
  private static final Pattern COLUMN = Pattern.compile("(\\w+) int( NOT NULL)?( PRIMARY KEY)?");
  private static final Pattern KEY =
      Pattern.compile("(PRIMARY KEY|UNIQUE) +(NULLS NOT DISTINCT )?\\((.*)\\)");
  private static final Pattern FOREIGN_KEY =
      Pattern.compile("FOREIGN KEY \\((\\w+)\\) REFERENCES (\\w+) \\(id\\) *(ON .*)?");

  static CreateTable parse(String sql) {
    Matcher statement = match(STATEMENT, sql);
    Definition definition = Definition.of(List.of(), List.of());
    for (String part : COMMA_OUTSIDE_PARENTHESES.split(statement.group(2), -1)) {
      definition = add(part, definition);
    }
    return new CreateTable(TableName.parse(statement.group(1)), definition);
  }

  private static Definition add(String part, Definition table) {
    Matcher reference = FOREIGN_KEY.matcher(part);
    if (reference.matches()) {
      return table.with(
          new Definition.ForeignKey(
              table.names().indexOf(reference.group(1)),
              TableName.parse(reference.group(2)),
              reference.group(3) != null));
    }
    Matcher key = KEY.matcher(part);
    if (key.matches()) {
      List<String> columns = List.of(key.group(3).split(", "));
      return key.group(1).equals("UNIQUE")
          ? table.with(new Definition.UniqueKey(table.indexes(columns), key.group(2) != null))
          : table.withPrimaryKey(columns);
    }
    Matcher column = match(COLUMN, part);
    boolean isKey = column.group(3) != null;
    Definition wider =
        table.withColumn(
            table.columns().size(),
            new Column(
                column.group(1),
                DataType.INT32,
                column.group(2) == null && !isKey,
                Column.Fill.NONE));
    return isKey ? wider.withPrimaryKey(List.of(column.group(1))) : wider;
  }

  private static Matcher match(Pattern pattern, String sql) {
    Matcher matcher = pattern.matcher(sql);
    if (!matcher.matches()) {
      throw new IllegalArgumentException(
          "The in-memory store cannot run \"" + sql + "\". Mark the test @NeedsSql.");
    }
    return matcher;
  }
}
