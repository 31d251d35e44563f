package io.penstock.exporter.event;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportSettings;
import io.penstock.exporter.event.ChangeEncoder.Records;
import io.penstock.exporter.record.Projection;
import io.penstock.exporter.record.RowWeight;
import io.penstock.exporter.record.SizeLimit;
import io.penstock.exporter.table.TopicNames;
import io.penstock.spi.export.Relation;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.format.Output;
import io.penstock.spi.format.RowWriter;
import io.penstock.spi.format.WriterProvider;
import io.penstock.spi.log.LogChange;
import io.penstock.spi.log.LogChange.Before;
import io.penstock.spi.row.Row;
import io.penstock.spi.store.TableName;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Makes the records of the changes to one version of a table. One thread uses it. */
final class TableEncoder {
  /** Roughly the memory of an envelope's Structs, without its rows. */
  private static final int ENVELOPE_WEIGHT = 600;

  private final ExportJob job;
  private final Relation relation;
  private final String topic;
  private final EventSettings settings;
  private final SizeLimit limit;
  private final int columns;
  private final @Nullable KeyWriter keys;

  /** Writes keys as plain JSON, to compare them and for headers. */
  private final @Nullable KeyWriter keyTexts;

  private final BiFunction<Envelope.Kind, LogChange, Object> values;

  TableEncoder(ExportJob wholeJob, Relation relation, String database) {
    TableName table = Objects.requireNonNull(relation.selection().table());
    this.relation = relation;
    job = wholeJob.of(table);
    topic = Objects.requireNonNull(TopicNames.fixed(table, job.settings));
    settings = EventSettings.of(job.settings.all());
    limit = new SizeLimit(job);
    columns = relation.fields().size();
    Projection projection = Projection.of(job, relation, List.of());
    boolean isEvent = settings.hasEnvelope();
    if (job.keyFormat == null || projection.key().isEmpty()) {
      keys = null;
      keyTexts = null;
    } else {
      keys =
          new KeyWriter(
              topic,
              new RowImage(
                  relation,
                  projection.key(),
                  projection,
                  isEvent,
                  hasSchemas(job.settings.keyFormat())),
              isEvent,
              job.keyFormat);
      keyTexts =
          new KeyWriter(
              topic,
              new RowImage(relation, projection.key(), projection, isEvent, false),
              isEvent,
              WriterProvider.named("json").open(job.settings.all()));
    }
    RowImage image =
        new RowImage(
            relation,
            projection.value(),
            projection,
            isEvent,
            hasSchemas(job.settings.text(ExportSettings.VALUE_FORMAT)));
    values = isEvent ? new Envelope(job, table, topic, database, image)::write : plainRows(image);
  }

  @SuppressWarnings("ReferenceEquality") // A table keeps its instance until it is altered.
  boolean isFor(Relation table) {
    return relation == table;
  }

  void encode(LogChange change, Records out) {
    switch (change.kind()) {
      case READ -> add(record(Envelope.Kind.READ, change, change.after()), null, out);
      case INSERT -> add(record(Envelope.Kind.CREATE, change, change.after()), null, out);
      case UPDATE -> update(change, out);
      case DELETE -> addDelete(deleteRecord(change), null, out);
      case TRUNCATE -> truncate(change, out);
    }
  }

  private record Encoded(
      @Nullable Object key, @Nullable Object value, int keyBytes, int valueBytes) {}

  private void update(LogChange change, Records out) {
    if (change.beforeHolds() == Before.NONE) {
      add(record(Envelope.Kind.UPDATE, change, change.after()), null, out);
      return;
    }
    if (keyTexts != null && keyTexts.canWrite(change.before())) {
      String oldKey = keyTexts.text(change.before());
      String newKey = keyTexts.text(change.after());
      if (!oldKey.equals(newKey)) {
        Encoded create = record(Envelope.Kind.CREATE, change, change.after());
        addDelete(deleteRecord(change), new KeyHeader(KeyHeader.NEW_KEY, newKey), out);
        add(create, new KeyHeader(KeyHeader.OLD_KEY, oldKey), out);
        return;
      }
    }
    add(record(Envelope.Kind.UPDATE_WITH_OLD_ROW, change, change.after()), null, out);
  }

  private Encoded deleteRecord(LogChange change) {
    if (settings.hasEnvelope()) {
      return record(Envelope.Kind.DELETE, change, change.before());
    }
    if (keys == null) {
      throw FatalException.ofSetting(
          EventSettings.ENVELOPE,
          "A row of %s was deleted, but its records have no key, so no tombstone can say which. Set %s, or export change events."
              .formatted(relation.selection(), ExportSettings.KEY_COLUMNS));
    }
    Object key = keys.write(change.before());
    return new Encoded(key, null, bytesOfKey(key), 0);
  }

  private void addDelete(Encoded delete, @Nullable KeyHeader header, Records out) {
    if (delete.value() != null) {
      add(delete, header, out);
    }
    if (delete.key() != null && settings.tombstones()) {
      out.add(topic, delete.key(), null, header, delete.keyBytes());
    }
  }

  private void truncate(LogChange change, Records out) {
    if (!settings.truncates()) {
      return;
    }
    if (!settings.hasEnvelope()) {
      throw FatalException.ofSetting(
          EventSettings.TRUNCATES,
          "The rows of %s were truncated, which plain rows and tombstones cannot express. Remove them from the topic's consumers yourself, and then set %s=skip."
              .formatted(relation.selection(), EventSettings.TRUNCATES));
    }
    Object value = values.apply(Envelope.Kind.TRUNCATE, change);
    out.add(
        topic, null, value, null, value instanceof byte[] bytes ? bytes.length : ENVELOPE_WEIGHT);
  }

  /** The event of this kind, with the key of this row. */
  private Encoded record(Envelope.Kind kind, LogChange change, Row row) {
    limit.require(row.dataBytes(columns));
    Object key = keys == null ? null : keys.write(row);
    Object value = values.apply(kind, change);
    if (value instanceof byte[] bytes) {
      limit.require((long) bytesOfKey(key) + bytes.length);
      return new Encoded(key, value, bytesOfKey(key), bytes.length);
    }
    int oldRow =
        kind == Envelope.Kind.UPDATE_WITH_OLD_ROW ? RowWeight.of(change.before(), columns) : 0;
    return new Encoded(
        key, value, bytesOfKey(key), ENVELOPE_WEIGHT + RowWeight.of(row, columns) + oldRow);
  }

  private void add(Encoded record, @Nullable KeyHeader header, Records out) {
    out.add(topic, record.key(), record.value(), header, record.keyBytes() + record.valueBytes());
  }

  private BiFunction<Envelope.Kind, LogChange, Object> plainRows(RowImage image) {
    RowWriter writer =
        job.valueFormat.writer(new Output(topic, false, null, image.fields(), image.contents(0)));
    Row row = new Row();
    row.ensureSlots(image.size());
    return (kind, change) -> {
      image.fillNew(change.after(), row, 0);
      return writer.write(row);
    };
  }

  private static int bytesOfKey(@Nullable Object key) {
    return key instanceof byte[] bytes ? bytes.length : 0;
  }

  private static boolean hasSchemas(String format) {
    return WriterProvider.named(format).hasSchemas();
  }
}
