package io.penstock.cli.demo;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;

/** Events in an Iceberg table, which Iceberg's own library reads back. */
public final class IcebergEvents {
  public static final Schema SCHEMA =
      new Schema(
          List.of(
              required(1, "id", Types.LongType.get()),
              required(2, "user_id", Types.IntegerType.get()),
              required(3, "created_at", Types.TimestampType.withZone()),
              required(4, "kind", Types.StringType.get()),
              required(5, "country", Types.StringType.get()),
              required(6, "page", Types.StringType.get()),
              optional(7, "campaign", Types.StringType.get()),
              required(8, "amount", Types.DecimalType.of(12, 2)),
              required(9, "quantity", Types.IntegerType.get()),
              required(10, "score", Types.DoubleType.get()),
              required(11, "mobile", Types.BooleanType.get()),
              required(12, "session_id", Types.LongType.get())));

  private IcebergEvents() {}

  public static void read(Table table, Consumer<Event> events) {
    try (CloseableIterable<Record> rows = IcebergGenerics.read(table).reuseContainers().build()) {
      rows.forEach(row -> events.accept(eventOf(row)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Event eventOf(Record row) {
    return new Event(
        row.get(0, Long.class),
        row.get(1, Integer.class),
        row.get(2, OffsetDateTime.class).toInstant(),
        row.get(3, String.class),
        row.get(4, String.class),
        row.get(5, String.class),
        row.get(6, String.class),
        row.get(7, BigDecimal.class),
        row.get(8, Integer.class),
        row.get(9, Double.class),
        row.get(10, Boolean.class),
        row.get(11, Long.class));
  }
}
