package io.penstock.benchmarks.plugin;

import java.io.IOException;
import java.util.Map;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;

/**
 * Turns Avro records of optional columns into Structs. Its {@code types} setting lists them, so
 * like {@link EventConverter} it does less than a general converter must.
 */
public final class ShapeConverter implements Converter {
  private static final int ID_PREFIX_BYTES = 5;

  private final BinaryDecoder in = DecoderFactory.get().binaryDecoder(new byte[0], null);
  private Schema schema = SchemaBuilder.struct().build();

  @Override
  public void configure(Map<String, ?> settings, boolean isKey) {
    SchemaBuilder struct = SchemaBuilder.struct().name("Shape");
    for (String type : String.valueOf(settings.get("types")).split(",", -1)) {
      SchemaBuilder column =
          type.equals("TIMESTAMP")
              ? Timestamp.builder()
              : SchemaBuilder.type(Schema.Type.valueOf(type));
      struct.field("c" + struct.fields().size(), column.optional().build());
    }
    schema = struct.build();
  }

  @Override
  public SchemaAndValue toConnectData(String topic, byte[] value) {
    DecoderFactory.get().binaryDecoder(value, ID_PREFIX_BYTES, value.length - ID_PREFIX_BYTES, in);
    Struct row = new Struct(schema);
    try {
      for (Field field : schema.fields()) {
        if (in.readIndex() != 0) {
          row.put(field, read(field.schema()));
        }
      }
    } catch (IOException e) {
      throw new DataException("Not a row", e);
    }
    return new SchemaAndValue(schema, row);
  }

  @Override
  public byte[] fromConnectData(String topic, Schema unused, Object value) {
    throw new UnsupportedOperationException("This converter only reads");
  }

  private Object read(Schema column) throws IOException {
    return switch (column.type()) {
      case INT32 -> in.readInt();
      case INT64 ->
          column.name() == null
              ? (Object) in.readLong()
              : Timestamp.toLogical(column, in.readLong());
      case FLOAT64 -> in.readDouble();
      default -> in.readString();
    };
  }
}
