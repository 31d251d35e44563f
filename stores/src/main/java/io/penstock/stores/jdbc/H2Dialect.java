package io.penstock.stores.jdbc;

import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.InferredMark;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.jdbc.type.JdbcType;
import io.penstock.stores.jdbc.type.StandardValues;
import io.penstock.stores.jdbc.type.TypeNames;
import io.penstock.stores.jdbc.type.Values;
import io.penstock.stores.sql.InferredSql;
import io.penstock.stores.sql.KeyConditions;
import io.penstock.stores.sql.SqlConnection;
import java.sql.Connection;
import java.sql.Types;
import java.util.List;
import java.util.Map;

/** H2, embedded or as a server. */
final class H2Dialect extends JdbcDialect {
  /** H2 does not show which of its MEMORY tables are also NOT PERSISTENT. */
  private static final String STORAGE =
      "SELECT STORAGE_TYPE FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND TABLE_TYPE <> 'VIEW'"
          + " AND STORAGE_TYPE <> 'CACHED' AND (STORAGE_TYPE <> 'MEMORY' OR DATABASE_PATH() IS NOT NULL)";

  /** H2 names the copy only after a moment, and shows other sessions only to an administrator. */
  private static final List<String> ALTERING =
      List.of(
          "SELECT 'session ' || SESSION_ID FROM INFORMATION_SCHEMA.SESSIONS WHERE SESSION_ID <> SESSION_ID()"
              + " AND REGEXP_LIKE(EXECUTING_STATEMENT, '(?i)^\\s*(ALTER\\s+TABLE|CREATE\\s.*_COPY_\\d)')",
          "SELECT 'table ' || TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE REGEXP_LIKE(TABLE_NAME, '_COPY_\\d+_\\d+$')");

  /** H2 counts a text's length in UTF-16 units, so it may refuse one that seems to fit. */
  private static final String RULES =
      """
      SELECT CASE COALESCE(i.NULLS_DISTINCT, 'YES') WHEN 'YES' THEN 'UNIQUE' WHEN 'NO' THEN 'UNIQUE_WITH_NULLS' ELSE 'OPAQUE' END, i.INDEX_NAME, COLUMN_NAME, NULL, NULL
        FROM INFORMATION_SCHEMA.INDEXES i JOIN INFORMATION_SCHEMA.INDEX_COLUMNS c ON c.INDEX_SCHEMA = i.INDEX_SCHEMA AND c.INDEX_NAME = i.INDEX_NAME
        WHERE i.TABLE_SCHEMA = ?1 AND i.TABLE_NAME = ?2 AND c.TABLE_NAME = ?2 AND IS_UNIQUE
      UNION SELECT CASE WHEN LOCATE('"."', CHECK_CLAUSE) > 0 OR COLUMN_NAME IS NULL THEN 'OTHER_CHECK' ELSE 'CHECK' END, k.CONSTRAINT_NAME, COLUMN_NAME, CHECK_CLAUSE, NULL
        FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS k JOIN INFORMATION_SCHEMA.CHECK_CONSTRAINTS USING (CONSTRAINT_SCHEMA, CONSTRAINT_NAME)
        LEFT JOIN INFORMATION_SCHEMA.CONSTRAINT_COLUMN_USAGE u ON u.CONSTRAINT_SCHEMA = k.CONSTRAINT_SCHEMA AND u.CONSTRAINT_NAME = k.CONSTRAINT_NAME
        WHERE k.TABLE_SCHEMA = ?1 AND k.TABLE_NAME = ?2
      UNION SELECT 'OPAQUE', NULL, NULL, NULL, NULL FROM INFORMATION_SCHEMA.CONSTRAINT_COLUMN_USAGE
        JOIN INFORMATION_SCHEMA.REFERENTIAL_CONSTRAINTS USING (CONSTRAINT_SCHEMA, CONSTRAINT_NAME) WHERE TABLE_SCHEMA = ?1 AND TABLE_NAME = ?2
      UNION SELECT 'OPAQUE', NULL, NULL, NULL, NULL FROM INFORMATION_SCHEMA.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ?1 AND EVENT_OBJECT_TABLE = ?2
      UNION SELECT 'OPAQUE', NULL, NULL, NULL, NULL FROM INFORMATION_SCHEMA.CHECK_CONSTRAINTS WHERE REGEXP_LIKE(CHECK_CLAUSE, '\\bSELECT\\b')
      UNION SELECT 'INDIRECT', NULL, NULL, NULL, NULL FROM INFORMATION_SCHEMA.TABLES
        WHERE TABLE_SCHEMA = ?1 AND TABLE_NAME = ?2 AND (TABLE_TYPE <> 'BASE TABLE' OR STORAGE_TYPE NOT IN ('CACHED', 'MEMORY'))
      UNION SELECT kind, NULL, COLUMN_NAME, NULL, NULL FROM INFORMATION_SCHEMA.COLUMNS, (VALUES 'OPAQUE', 'COLLATION', 'FRESH_DEFAULT', 'OTHER_CHECK') v(kind)
        WHERE TABLE_SCHEMA = ?1 AND TABLE_NAME = ?2 AND CASE kind
          WHEN 'OPAQUE' THEN COLUMN_ON_UPDATE IS NOT NULL OR DEFAULT_ON_NULL OR DOMAIN_NAME IS NOT NULL
          WHEN 'COLLATION' THEN UPPER(DATA_TYPE) = 'VARCHAR_IGNORECASE' OR UPPER(COLLATION_NAME) <> 'OFF'
          WHEN 'FRESH_DEFAULT' THEN IS_IDENTITY = 'YES' OR REGEXP_LIKE(COLUMN_DEFAULT, '^(NEXT VALUE|RANDOM_UUID)')
          ELSE CHARACTER_MAXIMUM_LENGTH < 1000000000 OR NOT REGEXP_LIKE(DATA_TYPE,
            '^(BOOLEAN|SMALLINT|INTEGER|BIGINT|REAL|DOUBLE PRECISION|NUMERIC|(CHARACTER|BINARY) VARYING|DATE|TIME|TIMESTAMP.*|UUID)$', 'i') END
      """;

  private static final String DELAYS_COMMITS =
      "SELECT 1 FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'WRITE_DELAY' AND SETTING_VALUE <> '0' AND DATABASE_PATH() IS NOT NULL";

  H2Dialect() {
    super(Trait.KNOWN, Trait.FULL_FEATURED, Trait.ALTERS_BY_COPYING);
  }

  @Override
  public Values newValues() {
    return new StandardValues(true);
  }

  @Override
  JdbcErrors newErrors(StoreSettings settings) {
    return new H2Errors(settings);
  }

  /**
   * Stopping a task interrupts its threads. That closes H2's default file system in the middle of a
   * write, which can corrupt the database, but it does not disturb the asynchronous one.
   */
  @Override
  String driverUrl(String url) {
    return url.replaceFirst(
        "^jdbc:h2:(file:|nio:|retry:)*+(?![a-zA-Z]{2,}:|\\.($|;))", "jdbc:h2:async:");
  }

  /** The driver ignores JDBC's call for a timeout, and refuses a property that the URL has too. */
  @Override
  Map<String, String> driverProperties(StoreSettings settings, boolean loading) {
    return settings.url().matches("(?is).*;NETWORK_TIMEOUT=.*")
        ? Map.of()
        : Map.of("NETWORK_TIMEOUT", Long.toString(settings.timeout().toMillis()));
  }

  /** The consumer group would move past rows that a crash then takes back. */
  @Override
  void startLoading(SqlConnection connection, Settings settings) {
    if (!connection.query(DELAYS_COMMITS, row -> true).isEmpty()) {
      throw FatalException.ofSetting(
          StoreSettings.URL,
          "H2 writes commits to its file with a delay, so a crash would lose rows. Add ;WRITE_DELAY=0 to the URL.");
    }
  }

  /**
   * H2 alters a table by copying it, and drops the rows that are committed to the old one
   * meanwhile. An ALTER waits for the writers that came before it, so one look just before the
   * commit is enough.
   */
  @Override
  void requireNoAltering(SqlConnection connection) {
    for (String query : ALTERING) {
      List<String> signs = connection.query(query, row -> row.getString(1));
      if (!signs.isEmpty()) {
        throw new OutageException(
            "H2 is altering a table, as %s shows, and would lose rows that commit meanwhile. If a crash has left a copy of a table behind, drop it"
                .formatted(signs.get(0)));
      }
    }
  }

  @Override
  void requireDurable(SqlConnection connection, TableName table) {
    refuseKinds(
        table, connection.query(STORAGE, row -> row.getString(1), table.schema(), table.name()));
  }

  /** Before release 2.2, nulls are always distinct. */
  @Override
  String rulesQuery(SqlConnection connection) {
    boolean isOld =
        connection
            .call(jdbc -> jdbc.getMetaData().getDatabaseProductVersion())
            .matches("2\\.[01]\\..*");
    return isOld ? RULES.replace("i.NULLS_DISTINCT", "NULL") : RULES;
  }

  @Override
  boolean merges(int version, JdbcTable table, Change change) {
    return true;
  }

  /** Without the last word, the statement would commit the transaction. */
  @Override
  String createTemporary(String name, String query) {
    return "CREATE LOCAL TEMPORARY TABLE IF NOT EXISTS " + name + " TRANSACTIONAL AS " + query;
  }

  @Override
  List<String> advanceSequences(JdbcSession session, TableName table, List<String> columns) {
    return H2Sequences.advance(session, table, columns);
  }

  @Override
  TypeNames typeNames(Connection jdbc) {
    return TypeNames.H2;
  }

  @Override
  String markInferred(String typeName) {
    return typeName + " COMMENT '" + InferredMark.WORD + "'";
  }

  /** A new type must say all that the old one did, so texts, which may ignore case, stay. */
  @Override
  boolean mayWiden(Description table, Description.Attribute column) {
    return column.inferred()
        ? super.mayWiden(table, column)
        : !column.identity()
            && column.type().name().matches("tinyint|smallint|integer|bigint|numeric|decimal|real");
  }

  /** H2 would write a DECFLOAT of 10 as 1E+1. */
  @Override
  String usingText(String column, DataType from, DataType text) {
    String padded = "CAST(CAST(" + column + " AS NUMERIC(2000, 1000)) AS VARCHAR)";
    return from.kind() == TypeKind.DECIMAL
        ? " USING " + InferredSql.withoutPadding(padded)
        : super.usingText(column, from, text);
  }

  @Override
  KeyConditions.Comparison equality(JdbcTable table) {
    return (column, stored, incoming) -> equal(table.typeOf(column), stored, incoming);
  }

  private static String equal(JdbcType type, String stored, String incoming) {
    if (type.logical().kind() == TypeKind.JSON) {
      return stored + " = " + incoming + " FORMAT JSON";
    }
    if (type.element() != null) {
      // Its = is unknown if an element is null.
      return stored + " IS NOT DISTINCT FROM " + incoming;
    }
    // A column may ignore case.
    return type.code() == Types.VARCHAR
        ? "%1$s = %2$s AND STRINGTOUTF8(%1$s) = STRINGTOUTF8(%2$s)".formatted(stored, incoming)
        : stored + " = " + incoming;
  }
}
