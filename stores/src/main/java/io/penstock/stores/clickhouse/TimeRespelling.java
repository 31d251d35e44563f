package io.penstock.stores.clickhouse;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.clickhouse.http.ClickHouseHttp;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rewrites in ISO 8601 the times that the server has turned into text, with padding and no zone.
 * That takes a second statement, which must not meet texts that were inserted as such. So the
 * widening leaves a mark in the column's comment, and whoever sees it does this before inserting.
 */
final class TimeRespelling {
  private static final Logger LOG = LoggerFactory.getLogger(TimeRespelling.class);

  private TimeRespelling() {}

  static String markFor(TypeKind former) {
    return "penstock:was-" + former.name().toLowerCase(Locale.ROOT);
  }

  /** The kind of times that a column with this comment still has in the server's spelling. */
  static @Nullable TypeKind markedIn(String comment) {
    return Stream.of(TypeKind.TIME, TypeKind.TIMESTAMP, TypeKind.INSTANT)
        .filter(kind -> markFor(kind).equals(comment))
        .findFirst()
        .orElse(null);
  }

  /** Only one of several tasks can remove the mark, and the same request starts its update. */
  static void run(ClickHouseHttp http, TableName table, String column, TypeKind former) {
    String alter = "ALTER TABLE " + ClickHouseSql.quote(table) + " ";
    String unmark = alter + "MODIFY COLUMN " + ClickHouseSql.quote(column) + " REMOVE COMMENT";
    String update = update(column, former);
    // A Replicated database takes the two only one by one, and a user may lack the right to update.
    if (refusal(http, unmark + ", " + update) == null || refusal(http, unmark) != null) {
      return;
    }
    FatalException refusal = refusal(http, alter + update);
    if (refusal != null) {
      LOG.warn(
          "The older times in column {} of table {} are not in ISO 8601: {} To rewrite them, run: {}",
          column,
          table,
          refusal.getMessage(),
          alter + update);
    }
  }

  private static @Nullable FatalException refusal(ClickHouseHttp http, String statement) {
    try {
      http.query(statement);
      return null;
    } catch (FatalException e) {
      return e;
    }
  }

  private static String update(String column, TypeKind former) {
    return ("UPDATE %1$s = concat(replaceOne(replaceRegexpOne(%1$s, '[.]?0+$', ''), ' ', 'T'), '%2$s')"
            + " WHERE match(%1$s, '^%3$s[0-9:]{8}[.][0-9]{6}$') SETTINGS mutations_sync = 1")
        .formatted(
            ClickHouseSql.quote(column),
            former == TypeKind.INSTANT ? "Z" : "",
            former == TypeKind.TIME ? "" : "[0-9-]{10} ");
  }
}
