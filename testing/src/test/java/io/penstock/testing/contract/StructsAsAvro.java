package io.penstock.testing.contract;

import io.penstock.testing.FakeSchemaRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Struct;

/**
 * Writes Structs with Avro's own library, under the schemas that Connect's Avro converters give
 * them.
 */
final class StructsAsAvro {
  private StructsAsAvro() {}

  static byte[] framed(Struct struct, FakeSchemaRegistry registry) {
    Schema schema = schemaOf(struct.schema());
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      new GenericDatumWriter<>(schema)
          .write(
              datumOf(struct.schema(), struct),
              EncoderFactory.get().directBinaryEncoder(out, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return registry.register(schema.getName(), schema.toString()).frame(out.toByteArray());
  }

  private static Schema nullableSchemaOf(org.apache.kafka.connect.data.Schema connect) {
    return connect.isOptional()
        ? Schema.createUnion(Schema.create(Schema.Type.NULL), schemaOf(connect))
        : schemaOf(connect);
  }

  private static Schema schemaOf(org.apache.kafka.connect.data.Schema connect) {
    Schema avro =
        switch (connect.type()) {
          case INT8, INT16, INT32 -> Schema.create(Schema.Type.INT);
          case INT64 -> Schema.create(Schema.Type.LONG);
          case FLOAT32 -> Schema.create(Schema.Type.FLOAT);
          case FLOAT64 -> Schema.create(Schema.Type.DOUBLE);
          case BOOLEAN, STRING, BYTES -> Schema.create(Schema.Type.valueOf(connect.type().name()));
          case ARRAY -> Schema.createArray(nullableSchemaOf(connect.valueSchema()));
          case MAP -> Schema.createMap(nullableSchemaOf(connect.valueSchema()));
          case STRUCT ->
              Schema.createRecord(
                  connect.name(),
                  null,
                  null,
                  false,
                  connect.fields().stream()
                      .map(f -> new Schema.Field(f.name(), nullableSchemaOf(f.schema())))
                      .toList());
        };
    if (connect.name() != null) {
      avro.addProp("connect.name", connect.name());
    }
    if (connect.parameters() != null) {
      avro.addProp("connect.parameters", connect.parameters());
    }
    if (Decimal.LOGICAL_NAME.equals(connect.name())) {
      LogicalTypes.decimal(64, Integer.parseInt(connect.parameters().get("scale")))
          .addToSchema(avro);
    }
    return avro;
  }

  private static Object datumOf(org.apache.kafka.connect.data.Schema connect, Object value) {
    if (value instanceof Struct struct) {
      GenericData.Record record = new GenericData.Record(schemaOf(connect));
      connect
          .fields()
          .forEach(
              f -> record.put(f.name(), datumOf(f.schema(), struct.getWithoutDefault(f.name()))));
      return record;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(element -> datumOf(connect.valueSchema(), element)).toList();
    }
    if (value instanceof BigDecimal decimal) {
      return ByteBuffer.wrap(decimal.unscaledValue().toByteArray());
    }
    if (value instanceof Short small) {
      return small.intValue();
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }
}
