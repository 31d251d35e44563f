package io.penstock.exporter.event;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportSettings;
import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.format.Content;
import io.penstock.spi.format.Output;
import io.penstock.spi.format.RowWriter;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.log.LogChange;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeName;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes one table's changes as the values of Debezium's events. Each kind of event has a writer of
 * its own, so that the format encodes all that is constant only once. One thread uses it.
 */
final class Envelope {
  /** The kinds of event, by their operation and the rows that they have. */
  enum Kind {
    READ("r", false, true),
    CREATE("c", false, true),
    UPDATE("u", false, true),
    UPDATE_WITH_OLD_ROW("u", true, true),
    DELETE("d", true, false),
    TRUNCATE("t", false, false);

    private final String op;
    private final boolean hasBefore;
    private final boolean hasAfter;

    Kind(String op, boolean hasBefore, boolean hasAfter) {
      this.op = op;
      this.hasBefore = hasBefore;
      this.hasAfter = hasAfter;
    }
  }

  /** The fields of a struct, with what each holds. */
  private static final class Members {
    private final List<Field> fields = new ArrayList<>();
    private final List<Content> contents = new ArrayList<>();

    Members add(Field field, Content content) {
      fields.add(field);
      contents.add(content);
      return this;
    }

    Members text(String name, String constant) {
      return add(new Field(name, DataType.TEXT, false), constant(constant));
    }

    Members optional(String name, DataType type, Content content) {
      return add(new Field(name, type, true), content);
    }
  }

  // The event's slots. Each time takes three, for its milliseconds, microseconds and nanoseconds.
  private static final int COMMITTED = 0;
  private static final int WRITTEN = 3;
  private static final int SEQUENCE = 6;
  private static final int TRANSACTION_ID = 7;
  private static final int POSITION = 8;
  private static final int AFTER = 9;

  private static final byte[] NO_PREVIOUS_COMMIT = "[null,\"".getBytes(US_ASCII);
  private static final byte[] BEFORE_PREVIOUS_COMMIT = "[\"".getBytes(US_ASCII);
  private static final byte[] AFTER_PREVIOUS_COMMIT = "\",\"".getBytes(US_ASCII);

  private static final Content NULL = constant(null);
  private static final TypeName SNAPSHOT_MARKERS =
      DebeziumTypes.enumOf(
          List.of(
              "true",
              "first",
              "first_in_data_collection",
              "last_in_data_collection",
              "last",
              "false",
              "incremental"));
  private static final Field TRANSACTION =
      new Field(
          "transaction",
          DataType.struct(
              List.of(
                  new Field("id", DataType.TEXT, false),
                  new Field("total_order", DataType.INT64, false),
                  new Field("data_collection_order", DataType.INT64, false))),
          true,
          new TypeName("event.block", 1));

  private final ExportJob job;
  private final String topic;
  private final TableName table;
  private final String database;
  private final RowImage image;
  private final int before;
  private final Row event = new Row();
  private final Map<Kind, RowWriter> writers = new EnumMap<>(Kind.class);
  private final JsonValueWriter spelling = new JsonValueWriter();
  private final ByteSink sequence = new ByteSink(64);

  /** The transaction for which the sequence's first part was written, and where that part ends. */
  private final Value previousCommit = new Value();

  private int sequenceLead;

  Envelope(ExportJob job, TableName table, String topic, String database, RowImage image) {
    this.job = job;
    this.database = database;
    this.image = image;
    this.topic = topic;
    this.table = table;
    previousCommit.setLong(-1);
    before = AFTER + image.size();
    event.ensureSlots(before + image.size());
  }

  Object write(Kind kind, LogChange change) {
    if (kind.hasBefore) {
      image.fillOld(change.before(), event, before);
    }
    if (kind.hasAfter) {
      image.fillNew(change.after(), event, AFTER);
    }
    setTime(COMMITTED, change.commitMicros());
    setTime(WRITTEN, 1000 * System.currentTimeMillis());
    event.value(TRANSACTION_ID).setLong(change.transactionId());
    event.value(POSITION).setLong(change.position());
    setSequence(change);
    RowWriter writer = writers.get(kind);
    if (writer == null) {
      writer = job.valueFormat.writer(output(kind));
      writers.put(kind, writer);
    }
    return writer.write(event);
  }

  private void setTime(int slot, long micros) {
    event.value(slot).setLong(Math.floorDiv(micros, 1000));
    event.value(slot + 1).setLong(micros);
    event.value(slot + 2).setLong(1000 * micros);
  }

  /** The positions of the previous commit and of the change, as a JSON array of strings. */
  private void setSequence(LogChange change) {
    if (change.previousCommit() != previousCommit.asLong()) {
      previousCommit.setLong(change.previousCommit());
      sequence.truncate(0);
      if (change.previousCommit() == 0) {
        sequence.put(NO_PREVIOUS_COMMIT);
      } else {
        sequence.put(BEFORE_PREVIOUS_COMMIT);
        spelling.write(previousCommit, sequence);
        sequence.put(AFTER_PREVIOUS_COMMIT);
      }
      sequenceLead = sequence.size();
    }
    sequence.truncate(sequenceLead);
    spelling.write(event.value(POSITION), sequence);
    sequence.putByte('"');
    sequence.putByte(']');
    event.value(SEQUENCE).setSlice(ValueKind.TEXT, sequence.array(), 0, sequence.size());
  }

  private Output output(Kind kind) {
    DataType row = DataType.struct(image.fields());
    TypeName rowName = new TypeName(topic + ".Value", null);
    Members source = source(kind);
    Members envelope =
        new Members()
            .add(
                new Field("before", row, true, rowName),
                kind.hasBefore ? new Content.Members(image.contents(before)) : NULL)
            .add(
                new Field("after", row, true, rowName),
                kind.hasAfter ? new Content.Members(image.contents(AFTER)) : NULL)
            .add(
                new Field(
                    "source",
                    DataType.struct(source.fields),
                    false,
                    new TypeName("io.debezium.connector.postgresql.Source", 1)),
                new Content.Members(source.contents))
            .add(TRANSACTION, NULL)
            .text("op", kind.op)
            .optional("ts_ms", DataType.INT64, steady(WRITTEN))
            .optional("ts_us", DataType.INT64, steady(WRITTEN + 1))
            .optional("ts_ns", DataType.INT64, steady(WRITTEN + 2));
    return new Output(
        topic, false, new TypeName(topic + ".Envelope", 2), envelope.fields, envelope.contents);
  }

  private Members source(Kind kind) {
    String prefix = job.settings.text(ExportSettings.TOPIC_PREFIX).replaceFirst("\\.$", "");
    return new Members()
        .text("version", LogChange.EXPORTER)
        .text("connector", "postgresql")
        .text("name", prefix.isEmpty() ? database : prefix)
        .add(new Field("ts_ms", DataType.INT64, false), steady(COMMITTED))
        .add(
            new Field("snapshot", DataType.TEXT, true, SNAPSHOT_MARKERS),
            constant(Boolean.toString(kind == Kind.READ)))
        .text("db", database)
        .optional("sequence", DataType.TEXT, new Content.Slot(SEQUENCE))
        .optional("ts_us", DataType.INT64, steady(COMMITTED + 1))
        .optional("ts_ns", DataType.INT64, steady(COMMITTED + 2))
        .text("schema", Objects.requireNonNullElse(table.schema(), ""))
        .text("table", table.name())
        .optional("txId", DataType.INT64, kind == Kind.READ ? NULL : steady(TRANSACTION_ID))
        .optional("lsn", DataType.INT64, new Content.Slot(POSITION))
        .optional("xmin", DataType.INT64, NULL)
        .optional("origin", DataType.TEXT, NULL)
        .optional("origin_lsn", DataType.INT64, NULL);
  }

  private static Content steady(int slot) {
    return new Content.Slot(slot, true);
  }

  private static Content constant(@Nullable String text) {
    Value value = new Value();
    if (text == null) {
      value.setNull();
    } else {
      value.setText(text);
    }
    return new Content.Constant(value);
  }
}
