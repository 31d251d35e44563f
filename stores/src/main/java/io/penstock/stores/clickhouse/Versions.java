package io.penstock.stores.clickhouse;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Change;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.clickhouse.type.ClickHouseType;
import io.penstock.stores.clickhouse.type.Ticks;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.function.ToLongFunction;

/** Makes a row's version from its record. */
interface Versions {
  /** The {@link VersionClock} shifts these before they are sent. */
  Versions BY_OFFSET = (row, offset, version) -> version.setLong(offset);

  void set(Value[] row, long offset, Value version);

  /**
   * The upper half is the record's own version. Among equal ones, the lower half lets a delete win,
   * and otherwise the earliest record, as only a higher version may replace a row.
   */
  static Versions byColumn(ClickHouseColumn column, Change change) {
    int position = change.columns().indexOf(change.version());
    boolean deletes = change.action() == Change.Action.DELETE;
    ToLongFunction<Value> rank = unsignedRank(column);
    return (row, offset, version) -> {
      ByteBuffer halves = ByteBuffer.allocate(2 * Long.BYTES);
      halves
          .putLong(rank.applyAsLong(row[position]))
          .putLong(deletes ? -1 : Long.MAX_VALUE - offset);
      version.setDecimal(new BigDecimal(new BigInteger(1, halves.array())));
    };
  }

  private static ToLongFunction<Value> unsignedRank(ClickHouseColumn column) {
    ClickHouseType type = column.type();
    TypeKind kind = type.logical().kind();
    if (kind == TypeKind.DATE || kind == TypeKind.TIMESTAMP || kind == TypeKind.INSTANT) {
      return value -> Ticks.of(value, type) ^ Long.MIN_VALUE;
    }
    if ((kind != TypeKind.INT && kind != TypeKind.UINT) || type.width() > Long.BYTES) {
      throw FatalException.ofSetting(
          "version.column",
          "Column \"%s\" is a %s. A version must be an integer of up to 64 bits, a date or a timestamp."
              .formatted(column.name(), column.typeName()));
    }
    long bias = kind == TypeKind.INT ? Long.MIN_VALUE : 0;
    return value -> value.asBigDecimal().longValue() ^ bias;
  }
}
