package io.penstock.benchmarks.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.cli.demo.cluster.StackException;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Reads an exported record, and compares each value with that of its shape's row. */
public final class ShapeRecords {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int AVRO_HEADER_BYTES = 5;

  /** Above any row's time in milliseconds, and below any in microseconds. */
  private static final long MILLIS_LIMIT = 100_000_000_000_000L;

  private final ShapeRows rows;
  private final Function<byte[], List<?>> decoder;

  private ShapeRecords(Shape shape, Function<byte[], List<?>> decoder) {
    this.rows = new ShapeRows(shape);
    this.decoder = decoder;
  }

  public static ShapeRecords json(Shape shape) {
    return new ShapeRecords(shape, record -> new ArrayList<>(object(record).values()));
  }

  /** For shapes with no nulls, and nothing to quote. */
  static ShapeRecords csv(Shape shape) {
    return new ShapeRecords(shape, record -> List.of(new String(record, UTF_8).split(",", -1)));
  }

  /** The schema is asked for once there are records. */
  static ShapeRecords avro(Shape shape, Supplier<String> schema) {
    ThreadLocal<GenericDatumReader<GenericRecord>> readers =
        ThreadLocal.withInitial(
            () -> new GenericDatumReader<>(new Schema.Parser().parse(schema.get())));
    return new ShapeRecords(shape, record -> avroValues(readers.get(), record));
  }

  /** Returns the row's number. */
  public long check(byte[] record) {
    List<?> found = decoder.apply(record);
    long row = Long.parseLong(String.valueOf(found.get(0)));
    List<@Nullable Object> right = rows.values(row);
    boolean same = found.size() == right.size();
    for (int i = 0; same && i < right.size(); i++) {
      same = matches(rows.shape().columns().get(i), right.get(i), found.get(i));
    }
    if (!same) {
      throw new StackException("Row " + right + " was exported as " + found);
    }
    return row;
  }

  private static boolean matches(Shape.Kind kind, @Nullable Object right, @Nullable Object found) {
    if (right == null || found == null) {
      return right == null && found == null;
    }
    if (kind == Shape.Kind.DOCUMENT) {
      return object(right.toString().getBytes(UTF_8))
          .equals(found instanceof String text ? object(text.getBytes(UTF_8)) : found);
    }
    if (right instanceof Instant) {
      return right.equals(time(found));
    }
    return right.equals(found) || right.toString().equals(found.toString());
  }

  private static Instant time(Object found) {
    if (found instanceof Long count) {
      return Instant.EPOCH.plus(
          count, count < MILLIS_LIMIT ? ChronoUnit.MILLIS : ChronoUnit.MICROS);
    }
    return LocalDateTime.parse(found.toString().replace("Z", "")).toInstant(ZoneOffset.UTC);
  }

  private static Map<?, ?> object(byte[] json) {
    try {
      return JSON.readValue(json, Map.class);
    } catch (IOException e) {
      throw new StackException("A record is not JSON", e);
    }
  }

  private static List<?> avroValues(GenericDatumReader<GenericRecord> reader, byte[] record) {
    try {
      GenericRecord row =
          reader.read(
              null,
              DecoderFactory.get()
                  .binaryDecoder(
                      record, AVRO_HEADER_BYTES, record.length - AVRO_HEADER_BYTES, null));
      return row.getSchema().getFields().stream().map(field -> row.get(field.pos())).toList();
    } catch (IOException e) {
      throw new StackException("A record is not Avro", e);
    }
  }
}
