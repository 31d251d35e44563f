package io.penstock.benchmarks.plugin;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;

/**
 * Turns the benchmark's Avro events into Structs. It knows their schema in advance, so it does less
 * than a general converter must, and flatters every sink that depends on one.
 */
public final class EventConverter implements Converter {
  private static final int ID_PREFIX_BYTES = 5;
  private static final Schema SCHEMA =
      SchemaBuilder.struct()
          .name("Event")
          .field("id", Schema.INT64_SCHEMA)
          .field("user_id", Schema.INT32_SCHEMA)
          .field("created_at", Timestamp.SCHEMA)
          .field("kind", Schema.STRING_SCHEMA)
          .field("country", Schema.STRING_SCHEMA)
          .field("page", Schema.STRING_SCHEMA)
          .field("campaign", Schema.OPTIONAL_STRING_SCHEMA)
          .field("amount", Decimal.builder(2).parameter("connect.decimal.precision", "12").build())
          .field("quantity", Schema.INT32_SCHEMA)
          .field("score", Schema.FLOAT64_SCHEMA)
          .field("mobile", Schema.BOOLEAN_SCHEMA)
          .field("session_id", Schema.INT64_SCHEMA)
          .build();
  private static final List<Field> FIELDS = SCHEMA.fields();

  private static final Schema KEY =
      SchemaBuilder.struct().name("Key").field("id", Schema.INT64_SCHEMA).build();

  private boolean readsKeys;

  /** Each task has a converter to itself. */
  private final BinaryDecoder in = DecoderFactory.get().binaryDecoder(new byte[0], null);

  @Override
  public void configure(Map<String, ?> settings, boolean isKey) {
    readsKeys = isKey;
  }

  @Override
  public SchemaAndValue toConnectData(String topic, byte @Nullable [] value) {
    if (value == null) {
      return SchemaAndValue.NULL;
    }
    if (readsKeys) {
      return new SchemaAndValue(KEY, new Struct(KEY).put("id", ByteBuffer.wrap(value).getLong()));
    }
    DecoderFactory.get().binaryDecoder(value, ID_PREFIX_BYTES, value.length - ID_PREFIX_BYTES, in);
    try {
      Struct event =
          new Struct(SCHEMA)
              .put(FIELDS.get(0), in.readLong())
              .put(FIELDS.get(1), in.readInt())
              .put(FIELDS.get(2), Timestamp.toLogical(Timestamp.SCHEMA, in.readLong()))
              .put(FIELDS.get(3), in.readString())
              .put(FIELDS.get(4), in.readString())
              .put(FIELDS.get(5), in.readString())
              .put(FIELDS.get(6), in.readIndex() == 0 ? null : in.readString())
              .put(FIELDS.get(7), readAmount())
              .put(FIELDS.get(8), in.readInt())
              .put(FIELDS.get(9), in.readDouble())
              .put(FIELDS.get(10), in.readBoolean())
              .put(FIELDS.get(11), in.readLong());
      return new SchemaAndValue(SCHEMA, event);
    } catch (IOException e) {
      throw new DataException("Not an event", e);
    }
  }

  @Override
  public byte[] fromConnectData(String topic, Schema schema, Object value) {
    throw new UnsupportedOperationException("This converter only reads");
  }

  private BigDecimal readAmount() throws IOException {
    byte[] unscaled = new byte[in.readInt()];
    in.readFixed(unscaled);
    return new BigDecimal(new BigInteger(unscaled), 2);
  }
}
