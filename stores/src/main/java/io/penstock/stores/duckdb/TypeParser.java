package io.penstock.stores.duckdb;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.stores.duckdb.DuckDbType.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads a type as the catalog spells it, such as {@code STRUCT("a b" DECIMAL(5,2)[])}. */
final class TypeParser {
  private final String text;
  private int at;

  private TypeParser(String text) {
    this.text = text;
  }

  static DuckDbType parse(String text) {
    return new TypeParser(text).type();
  }

  private DuckDbType type() {
    DuckDbType type = base();
    while (take('[')) {
      // DuckDB checks the length of a fixed array itself.
      upTo("]");
      take(']');
      type = DuckDbType.textForm(DataType.list(type.logical(), true), List.of(type));
    }
    return type;
  }

  private DuckDbType base() {
    String name = peek() == '"' ? quoted('"') : upTo("([,)");
    if (!take('(')) {
      return scalar(name);
    }
    return switch (name) {
      case "DECIMAL" -> {
        List<Integer> numbers = items(() -> Integer.parseInt(upTo(",)")));
        yield decimal(numbers.get(0), numbers.get(1));
      }
      case "ENUM" -> {
        List<String> labels = items(() -> quoted('\''));
        yield new DuckDbType(DataType.enumOf(labels), Slot.LABEL, "VARCHAR", List.of());
      }
      case "MAP" -> {
        List<DuckDbType> parts = items(this::type);
        yield DuckDbType.textForm(
            DataType.map(parts.get(0).logical(), parts.get(1).logical(), true), parts);
      }
      case "STRUCT" -> struct();
      default -> {
        skipArguments();
        yield DuckDbType.textForm(DataType.TEXT, List.of());
      }
    };
  }

  private DuckDbType struct() {
    List<Field> fields = new ArrayList<>();
    List<DuckDbType> parts =
        items(
            () -> {
              String name = peek() == '"' ? quoted('"') : upTo(" ");
              take(' ');
              DuckDbType type = type();
              fields.add(new Field(name, type.logical(), true));
              return type;
            });
    return DuckDbType.textForm(DataType.struct(fields), parts);
  }

  private static DuckDbType scalar(String name) {
    return switch (name) {
      case "BOOLEAN" -> direct(name, DataType.BOOLEAN, Slot.BOOLEAN);
      case "TINYINT", "UTINYINT" -> integer(name, 8, Slot.INT8);
      case "SMALLINT", "USMALLINT" -> integer(name, 16, Slot.INT16);
      case "INTEGER", "UINTEGER" -> integer(name, 32, Slot.INT32);
      case "BIGINT", "UBIGINT" -> integer(name, 64, Slot.INT64);
      case "HUGEINT", "UHUGEINT" -> integer(name, 128, Slot.INT128);
      case "FLOAT" -> direct(name, DataType.FLOAT32, Slot.FLOAT);
      case "DOUBLE" -> direct(name, DataType.FLOAT64, Slot.DOUBLE);
      case "VARCHAR" -> direct(name, DataType.TEXT, Slot.BYTES);
      case "JSON" -> direct(name, DataType.JSON, Slot.BYTES);
      case "BLOB" -> direct(name, DataType.BYTES, Slot.BYTES);
      case "UUID" -> direct(name, DataType.UUID, Slot.UUID);
      case "DATE" -> direct(name, DataType.DATE, Slot.DATE);
      case "TIME" -> direct(name, DataType.time(6), Slot.TIME);
      case "TIMESTAMP_S" -> direct(name, DataType.timestamp(0), Slot.SECONDS);
      case "TIMESTAMP_MS" -> direct(name, DataType.timestamp(3), Slot.MILLIS);
      case "TIMESTAMP" -> direct(name, DataType.timestamp(6), Slot.MICROS);
      case "TIMESTAMP_NS" -> direct(name, DataType.timestamp(9), Slot.NANOS);
      case "TIMESTAMP WITH TIME ZONE" -> direct(name, DataType.instant(6), Slot.MICROS);
      case "TIMESTAMPTZ_NS" -> DuckDbType.textForm(DataType.instant(9), List.of());
      case "TIME_NS" -> DuckDbType.textForm(DataType.time(9), List.of());
      case "INTERVAL" -> DuckDbType.textForm(DataType.interval(6), List.of());
      case "BIGNUM" -> DuckDbType.textForm(DataType.signed(256), List.of());
      case "VARIANT" -> new DuckDbType(DataType.JSON, Slot.TEXT_FORM, "JSON", List.of());
      default -> DuckDbType.textForm(DataType.TEXT, List.of());
    };
  }

  private static DuckDbType integer(String name, int bits, Slot slot) {
    return direct(
        name, name.startsWith("U") ? DataType.unsigned(bits) : DataType.signed(bits), slot);
  }

  private static DuckDbType decimal(int precision, int scale) {
    Slot slot =
        precision <= 4
            ? Slot.DECIMAL16
            : precision <= 9 ? Slot.DECIMAL32 : precision <= 18 ? Slot.DECIMAL64 : Slot.DECIMAL128;
    DataType type = DataType.decimal(precision, scale);
    return direct(TypeNames.of(type), type, slot);
  }

  private static DuckDbType direct(String name, DataType logical, Slot slot) {
    return new DuckDbType(logical, slot, name, List.of());
  }

  /** Reads up to and including the closing parenthesis. */
  private <T> List<T> items(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    while (at < text.length() && !take(')')) {
      int from = at;
      items.add(item.get());
      take(',');
      take(' ');
      if (at == from) {
        throw new FatalException("Cannot read DuckDB's type " + text + ".");
      }
    }
    return items;
  }

  private void skipArguments() {
    for (upTo("()'\""); at < text.length() && !take(')'); upTo("()'\"")) {
      if (take('(')) {
        skipArguments();
      } else {
        quoted(peek());
      }
    }
  }

  private String quoted(char quote) {
    List<String> pieces = new ArrayList<>();
    while (take(quote)) {
      pieces.add(upTo(String.valueOf(quote)));
      take(quote);
    }
    return String.join(String.valueOf(quote), pieces);
  }

  private String upTo(String stops) {
    int from = at;
    while (at < text.length() && stops.indexOf(peek()) < 0) {
      at++;
    }
    return text.substring(from, at);
  }

  private char peek() {
    return text.charAt(at);
  }

  private boolean take(char wanted) {
    boolean found = at < text.length() && peek() == wanted;
    at += found ? 1 : 0;
    return found;
  }
}
