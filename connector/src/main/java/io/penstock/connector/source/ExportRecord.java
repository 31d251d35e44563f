package io.penstock.connector.source;

import io.penstock.exporter.ExportMetrics;
import io.penstock.exporter.event.KeyHeader;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A row as Connect's record.
 *
 * <p>Connect keeps the records of an open transaction as the keys of a hash map, only to report
 * each when it commits. We need the report for a poll's last record alone. So all others are equal,
 * and the map holds one of them: nothing is hashed deeply, and a long transaction takes no more
 * memory than a short one.
 */
final class ExportRecord extends SourceRecord {
  /** Set in the last record of a poll, before Connect sees it. */
  private ExportMetrics.@Nullable Shipment completes;

  ExportRecord(
      Map<String, ?> partition,
      Map<String, ?> offset,
      String topic,
      @Nullable Object key,
      @Nullable Object value,
      @Nullable KeyHeader header) {
    super(partition, offset, topic, null, schemaOf(key), key, schemaOf(value), value, null, null);
    if (header != null) {
      headers().addString(header.name(), header.key());
    }
  }

  void complete(ExportMetrics.Shipment shipment) {
    completes = shipment;
  }

  void acknowledged() {
    if (completes != null) {
      completes.acknowledged();
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ExportRecord record && Objects.equals(completes, record.completes);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(completes);
  }

  private static @Nullable Schema schemaOf(@Nullable Object value) {
    if (value instanceof Struct struct) {
      return struct.schema();
    }
    return value == null ? null : Schema.OPTIONAL_BYTES_SCHEMA;
  }
}
