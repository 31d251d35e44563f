package io.penstock.benchmarks;

import io.penstock.cli.demo.Event;

/** Events as Avro bodies. */
public final class AvroEvents {
  public static final String SCHEMA =
      """
      {"type": "record", "name": "Event", "fields": [
        {"name": "id", "type": "long"},
        {"name": "user_id", "type": "int"},
        {"name": "created_at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "kind", "type": "string"},
        {"name": "country", "type": "string"},
        {"name": "page", "type": "string"},
        {"name": "campaign", "type": ["null", "string"], "default": null},
        {"name": "amount",
         "type": {"type": "bytes", "logicalType": "decimal", "precision": 12, "scale": 2}},
        {"name": "quantity", "type": "int"},
        {"name": "score", "type": "double"},
        {"name": "mobile", "type": "boolean"},
        {"name": "session_id", "type": "long"}]}
      """;

  private AvroEvents() {}

  public static byte[] encode(Event event) {
    return AvroBytes.of(
        out -> {
          out.writeLong(event.id());
          out.writeInt(event.userId());
          out.writeLong(event.createdAt().toEpochMilli());
          out.writeString(event.kind());
          out.writeString(event.country());
          out.writeString(event.page());
          out.writeIndex(event.campaign() == null ? 0 : 1);
          if (event.campaign() != null) {
            out.writeString(event.campaign());
          }
          out.writeBytes(event.amount().unscaledValue().toByteArray());
          out.writeInt(event.quantity());
          out.writeDouble(event.score());
          out.writeBoolean(event.mobile());
          out.writeLong(event.sessionId());
        });
  }
}
