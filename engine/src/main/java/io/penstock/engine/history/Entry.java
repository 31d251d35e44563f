package io.penstock.engine.history;

import io.penstock.spi.metrics.Counts;
import io.penstock.spi.metrics.TaskId;
import io.penstock.spi.row.Value;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A row of the history table: one commit, or one whole load. */
record Entry(
    String kind,
    TaskId task,
    Instant finishedAt,
    Duration duration,
    String outcome,
    String tables,
    Counts counts,
    Duration committing,
    @Nullable Duration delay,
    long peakHeldBytes,
    Duration cpuWait,
    @Nullable String bottleneck) {

  /** A column, and how an entry fills it. */
  record Part(Field field, BiConsumer<Entry, Value> filler) {}

  private static final int VERSION = 1;

  static final List<Part> PARTS =
      List.of(
          number("version", entry -> VERSION),
          text("kind", Entry::kind),
          text("name", entry -> entry.task.name()),
          number("task", entry -> entry.task.number()),
          new Part(new Field("finished_at", DataType.instant(3), false), Entry::fillFinishedAt),
          millis("duration_ms", Entry::duration),
          text("outcome", Entry::outcome),
          text("table_names", Entry::tables),
          number("row_count", entry -> entry.counts.rows()),
          number("rejected_count", entry -> entry.counts.rejected()),
          number("warning_count", entry -> entry.counts.warnings()),
          number("input_bytes", entry -> entry.counts.inputBytes()),
          number("encoded_bytes", entry -> entry.counts.encodedBytes()),
          number("sent_bytes", entry -> entry.counts.sentBytes()),
          millis("commit_ms", Entry::committing),
          millis("delay_ms", Entry::delay),
          number("peak_memory_bytes", Entry::peakHeldBytes),
          millis("cpu_wait_ms", Entry::cpuWait),
          text("bottleneck", Entry::bottleneck));

  private void fillFinishedAt(Value value) {
    Instant at = finishedAt.truncatedTo(ChronoUnit.MILLIS);
    value.setInstant(at.getEpochSecond(), at.getNano());
  }

  private static Part number(String column, ToLongFunction<Entry> figure) {
    return new Part(
        new Field(column, DataType.INT64, false),
        (entry, value) -> value.setLong(figure.applyAsLong(entry)));
  }

  private static Part millis(String column, Function<Entry, @Nullable Duration> figure) {
    return optional(
        column, DataType.INT64, figure, (value, time) -> value.setLong(time.toMillis()));
  }

  private static Part text(String column, Function<Entry, @Nullable String> figure) {
    return optional(column, DataType.TEXT, figure, Value::setText);
  }

  private static <T> Part optional(
      String column,
      DataType type,
      Function<Entry, @Nullable T> figure,
      BiConsumer<Value, T> setter) {
    return new Part(
        new Field(column, type, true),
        (entry, value) -> {
          T known = figure.apply(entry);
          if (known == null) {
            value.setNull();
          } else {
            setter.accept(value, known);
          }
        });
  }
}
