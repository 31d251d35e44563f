package io.penstock.benchmarks.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** The rows of a shape, each made from its number alone, in every form that is loaded. */
public record ShapeRows(Shape shape) {
  private static final List<String> WORDS =
      List.of(
          "river",
          "valve",
          "turbine",
          "spillway",
          "Müller",
          "gate",
          "flow",
          "head",
          "watt",
          "weir",
          "intake",
          "surge");
  private static final int PAGES_CHARACTERS = 10_000;
  private static final long FIRST_MILLIS = 1_700_000_000_000L;

  public String avroSchema() {
    return "{\"type\":\"record\",\"name\":\"Shape\",\"fields\":[%s]}"
        .formatted(shape.describe("{\"name\":\"%s\",\"type\":[\"null\",%s]}", kind -> kind.avro));
  }

  public byte[] avro(long row) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
    Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
    try {
      for (Object value : values(row)) {
        out.writeIndex(value == null ? 0 : 1);
        if (value instanceof Double number) {
          out.writeDouble(number);
        } else if (value instanceof Number whole) {
          out.writeLong(whole.longValue());
        } else if (value instanceof Instant time) {
          out.writeLong(time.toEpochMilli());
        } else if (value != null) {
          out.writeString(value.toString());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return spoiled(row, bytes.toByteArray());
  }

  public byte[] json(long row) {
    List<@Nullable Object> values = values(row);
    StringJoiner members = new StringJoiner(",", "{", "}");
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      boolean bare =
          value == null || value instanceof Number || shape.columns().get(i) == Shape.Kind.DOCUMENT;
      members.add("\"c" + i + "\":" + (bare ? value : "\"" + value + "\""));
    }
    return spoiled(row, members.toString().getBytes(UTF_8));
  }

  byte[] csv(long row) {
    StringJoiner fields = new StringJoiner(",");
    for (Object value : values(row)) {
      String text = spell(value);
      fields.add(text.contains("\"") ? '"' + text.replace("\"", "\"\"") + '"' : text);
    }
    return spoiled(row, fields.toString().getBytes(UTF_8));
  }

  /** As a text file has it. */
  static String spell(@Nullable Object value) {
    if (value instanceof Instant time) {
      return time.toString().replace('T', ' ').replace("Z", "");
    }
    return value == null ? "" : value.toString();
  }

  /** A line of COPY's text format. */
  byte[] text(long row) {
    StringJoiner line = new StringJoiner("\t", "", "\n");
    values(row).forEach(value -> line.add(Objects.toString(value, "\\N")));
    return line.toString().getBytes(UTF_8);
  }

  private byte[] spoiled(long row, byte[] message) {
    return shape.flaw() == Shape.Flaw.CUT_SHORT && shape.isFlawed(row)
        ? Arrays.copyOf(message, message.length / 2)
        : message;
  }

  List<@Nullable Object> values(long row) {
    SplittableRandom random = new SplittableRandom(row);
    List<@Nullable Object> values = new ArrayList<>();
    values.add(row);
    for (Shape.Kind kind : shape.columns().subList(1, shape.columns().size())) {
      values.add(random.nextDouble() < shape.nullShare() ? null : value(kind, random));
    }
    return values;
  }

  private static Object value(Shape.Kind kind, SplittableRandom random) {
    return switch (kind) {
      case LONG -> (Object) random.nextLong(1L << 40);
      case INT -> (Object) random.nextInt(100_000);
      case DOUBLE -> (Object) (random.nextInt(1_000_000) / 100.0);
      case TIME -> Instant.ofEpochMilli(FIRST_MILLIS + random.nextLong(1L << 35));
      case WORDS -> words(random, 12);
      case PAGES -> words(random, PAGES_CHARACTERS);
      case DOCUMENT ->
          "{\"user\":{\"id\":"
              + random.nextInt(100_000)
              + ",\"name\":\""
              + words(random, 12)
              + "\"},\"items\":["
              + item(random)
              + ","
              + item(random)
              + ","
              + item(random)
              + "],\"gift\":false}";
    };
  }

  private static String item(SplittableRandom random) {
    return "{\"sku\":\""
        + words(random, 4)
        + "\",\"price\":"
        + random.nextInt(10_000) / 100.0
        + ",\"tags\":[\"a\",null]}";
  }

  private static String words(SplittableRandom random, int characters) {
    StringBuilder text = new StringBuilder();
    while (text.length() < characters) {
      text.append(WORDS.get(random.nextInt(WORDS.size()))).append(random.nextInt(100)).append(' ');
    }
    return text.toString();
  }
}
