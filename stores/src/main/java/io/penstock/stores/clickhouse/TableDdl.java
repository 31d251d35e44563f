package io.penstock.stores.clickhouse;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.KeyOptions;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import io.penstock.spi.type.Widening;
import io.penstock.stores.clickhouse.type.TypeNames;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The statements that create and widen tables. */
public final class TableDdl {
  /** Otherwise a power cut could keep the offsets and lose their rows, or the reverse. */
  public static final String DURABLE = "fsync_after_insert = 1, fsync_part_directory = 1";

  /**
   * Both kinds of window, since Cloud replicates a table whatever engine is asked for. The ten
   * years replace a default of one hour, which a connector's downtime can exceed.
   */
  private static final String WINDOWS =
      "%1$s = %3$d, %2$s = %3$d, %2$s_seconds = %4$d"
          .formatted(
              InsertTarget.PLAIN_WINDOW,
              InsertTarget.REPLICATED_WINDOW,
              InsertTarget.ADVISED_WINDOW,
              Duration.ofDays(3650).toSeconds());

  private static final Pattern PLAIN_ENGINE =
      Pattern.compile("(Replicated|Shared|)(?:Replacing)?MergeTree *(?:\\((|'.*')\\))?");
  private static final List<String> STAMPS =
      List.of(ReplacingTable.VERSION, ReplacingTable.DELETED);

  private TableDdl() {}

  /** With no keying, the key only sorts the rows. */
  static String create(
      TableName name,
      List<Field> fields,
      List<String> key,
      @Nullable KeyOptions keying,
      ClickHouseSettings settings,
      boolean inReplicatedDatabase) {
    String columns =
        fields.stream()
            .map(field -> TypeNames.define(field, !key.contains(field.name())))
            .collect(Collectors.joining(", "));
    // Such a database replicates definitions; rows follow only if the engine does too.
    String engine =
        (inReplicatedDatabase && !InsertTarget.isReplicated(settings.engine()) ? "Replicated" : "")
            + settings.engine();
    String orderBy = Objects.requireNonNullElse(settings.orderBy(), list(key));
    if (keying != null && !key.isEmpty()) {
      requireNoStamp(name, fields);
      columns += ", " + stampColumns(keying);
      engine = replacing(engine);
      orderBy = list(key);
    }
    String partitionBy = settings.partitionBy();
    return "CREATE TABLE IF NOT EXISTS %s (%s) ENGINE = %s%s ORDER BY (%s) SETTINGS allow_nullable_key = 1, %s, %s"
        .formatted(
            ClickHouseSql.quote(name),
            columns,
            engine,
            partitionBy == null ? "" : " PARTITION BY (" + partitionBy + ")",
            orderBy,
            DURABLE,
            WINDOWS);
  }

  static String addColumns(TableName name, List<Field> fields) {
    return fields.stream()
        .map(field -> "ADD COLUMN IF NOT EXISTS " + TypeNames.define(field, true))
        .collect(Collectors.joining(", ", "ALTER TABLE " + ClickHouseSql.quote(name) + " ", ""));
  }

  static String widen(TableName name, ClickHouseColumn column, DataType type) {
    if (column.inferred()) {
      return widenInferred(name, column, type);
    }
    String wider = TypeNames.spell(type, column.type().nullable());
    if (wider.contains("String")) {
      throw new FatalException(
          "Column \"%s\" of table %s would need more digits than ClickHouse has."
              .formatted(column.name(), name));
    }
    return "ALTER TABLE %s MODIFY COLUMN %s %s"
        .formatted(ClickHouseSql.quote(name), ClickHouseSql.quote(column.name()), wider);
  }

  /**
   * Tasks may race, and one must not turn another's text back into numbers. Text columns lose their
   * mark, and the server refuses to remove a comment that is not there.
   */
  private static String widenInferred(TableName name, ClickHouseColumn column, DataType type) {
    String quoted = ClickHouseSql.quote(column.name());
    Field wider = new Field(column.name(), type, true, type.kind() != TypeKind.TEXT);
    DataType old = column.type().logical();
    String mark =
        Widening.isTime(old)
            ? " COMMENT " + ClickHouseSql.literal(TimeRespelling.markFor(old.kind()))
            : "";
    return "ALTER TABLE %s MODIFY COLUMN %s REMOVE COMMENT, MODIFY COLUMN %s%s"
        .formatted(
            ClickHouseSql.quote(name),
            quoted,
            TypeNames.define(wider, column.type().nullable()),
            mark);
  }

  static String stampColumns(KeyOptions keying) {
    return "%s %s, %s UInt8"
        .formatted(
            ReplacingTable.VERSION,
            keying.versionColumn() == null ? "UInt64" : "UInt128",
            ReplacingTable.DELETED);
  }

  static String list(List<String> columns) {
    return columns.stream().map(ClickHouseSql::quote).collect(Collectors.joining(", "));
  }

  /** The replacing engine that is replicated as the given one is. */
  private static String replacing(String engine) {
    Matcher plain = PLAIN_ENGINE.matcher(engine);
    if (!plain.matches()) {
      throw FatalException.ofSetting(
          ClickHouseSettings.ENGINE,
          "For upserts and deletes, name MergeTree or ReplicatedMergeTree; its Replacing form is then used.");
    }
    String replication = Objects.requireNonNullElse(plain.group(2), "");
    return "%sReplacingMergeTree(%s%s)"
        .formatted(plain.group(1), replication.isEmpty() ? "" : replication + ", ", list(STAMPS));
  }

  private static void requireNoStamp(TableName name, List<Field> fields) {
    for (Field field : fields) {
      if (STAMPS.contains(field.name())) {
        throw new FatalException(
            "Table %s needs the name \"%s\" for a column of its own. Rename the field, or create the table yourself."
                .formatted(name, field.name()));
      }
    }
  }
}
