package io.penstock.testing.contract;

import io.penstock.testing.FakeSchemaRegistry;
import io.penstock.testing.driver.DrivenSink;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;

/** The ways in which a source's Structs reach the sink. */
enum Wire {
  STRUCTS,
  JSON_WITH_SCHEMA,
  PLAIN_JSON,
  AVRO;

  void configure(DrivenSink sink, FakeSchemaRegistry registry) {
    sink.unset("key.format");
    switch (this) {
      case STRUCTS ->
          sink.takeConvertedValues().set("key.converter", JsonConverter.class.getName());
      case JSON_WITH_SCHEMA -> sink.set("json.schemas.enable", true);
      case PLAIN_JSON -> {}
      case AVRO -> sink.set("value.format", "avro").set("schema.registry.url", registry.url());
    }
  }

  SchemaAndValue carry(Struct struct, FakeSchemaRegistry registry) {
    if (struct == null) {
      return SchemaAndValue.NULL;
    }
    return switch (this) {
      case STRUCTS -> new SchemaAndValue(struct.schema(), struct);
      case JSON_WITH_SCHEMA, PLAIN_JSON ->
          new SchemaAndValue(Schema.BYTES_SCHEMA, json(struct.schema(), struct));
      case AVRO -> new SchemaAndValue(Schema.BYTES_SCHEMA, StructsAsAvro.framed(struct, registry));
    };
  }

  /** A null that has a schema, which is not quite a tombstone. */
  SchemaAndValue carryNull(Schema schema) {
    return switch (this) {
      case STRUCTS -> new SchemaAndValue(schema, null);
      case JSON_WITH_SCHEMA, PLAIN_JSON ->
          new SchemaAndValue(Schema.BYTES_SCHEMA, json(schema, null));
      case AVRO -> SchemaAndValue.NULL;
    };
  }

  private byte[] json(Schema schema, Struct struct) {
    try (JsonConverter converter = new JsonConverter()) {
      converter.configure(
          Map.of("schemas.enable", this == JSON_WITH_SCHEMA, "replace.null.with.default", false),
          false);
      return converter.fromConnectData("t", schema, struct);
    }
  }
}
