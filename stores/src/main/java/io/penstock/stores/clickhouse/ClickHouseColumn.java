package io.penstock.stores.clickhouse;

import io.penstock.spi.store.Column;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.clickhouse.type.ClickHouseType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param typeName as the server spells it
 * @param defaultKind empty, DEFAULT, EPHEMERAL, MATERIALIZED or ALIAS
 * @param hasConstantDefault whether its DEFAULT is the same for every row
 * @param pinned whether a key, the engine or a view depends on its type
 * @param movesRows whether its default differs each time and helps to choose the row's partition,
 *     here or in a view's target
 * @param formerTimes the kind of times that it held, until {@link TimeRespelling} has run
 */
record ClickHouseColumn(
    String name,
    String typeName,
    ClickHouseType type,
    String defaultKind,
    boolean hasConstantDefault,
    boolean pinned,
    boolean movesRows,
    boolean inferred,
    @Nullable TypeKind formerTimes) {
  Column logical() {
    Column.Fill fill =
        switch (defaultKind) {
          case "MATERIALIZED", "ALIAS" -> Column.Fill.GENERATED;
          case "" -> type.isSupported() ? Column.Fill.NONE : Column.Fill.DEFAULT;
          default -> Column.Fill.DEFAULT;
        };
    return new Column(name, type.logical(), type.takesNull(), fill, inferred);
  }

  boolean isSent() {
    return type.isSupported() && logical().fill() != Column.Fill.GENERATED;
  }
}
