package io.penstock.stores.parquet.table;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.NameMatcher;
import io.penstock.spi.type.TypeKind;
import java.time.format.DateTimeFormatter;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One level of a table's folders.
 *
 * @param argument the value of a constant, or else the column that the value comes from
 */
public record PartitionKey(String name, Kind kind, String argument) {
  public static final String SETTING = "parquet.partition.by";

  private static final Pattern CALL = Pattern.compile("(\\w+) *\\((.*)\\)");
  private static final Set<TypeKind> TIMES =
      EnumSet.of(TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.INSTANT);
  private static final Set<TypeKind> SPELLABLE =
      EnumSet.of(
          TypeKind.BOOLEAN,
          TypeKind.INT,
          TypeKind.UINT,
          TypeKind.DECIMAL,
          TypeKind.TEXT,
          TypeKind.ENUM,
          TypeKind.DATE,
          TypeKind.UUID);

  /** Where the value comes from. */
  public enum Kind {
    COLUMN(""),
    CONSTANT(""),
    DATE("uuuu-MM-dd"),
    YEAR("uuuu"),
    MONTH("MM"),
    DAY("dd"),
    HOUR("HH");

    final DateTimeFormatter format;

    Kind(String pattern) {
      format = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
    }

    boolean isOfTime() {
      return this != COLUMN && this != CONSTANT;
    }

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Each reads {@code column}, {@code name=constant} or {@code name=function(column)}. */
  public static List<PartitionKey> parseAll(List<String> texts) {
    List<PartitionKey> keys = texts.stream().map(PartitionKey::parse).toList();
    if (keys.stream().map(key -> NameMatcher.foldCase(key.name)).distinct().count() < keys.size()) {
      throw fault("Two levels of " + texts + " have one name.");
    }
    return keys;
  }

  static PartitionKey ofColumn(String name) {
    return new PartitionKey(name, Kind.COLUMN, name);
  }

  /** Whether the folder takes the place of the column, which the files then lack. */
  public boolean isColumn() {
    return kind == Kind.COLUMN;
  }

  public void requireNoRival(TableName table, List<Field> fields) {
    if (!isColumn() && fields.stream().anyMatch(field -> field.name().equalsIgnoreCase(name))) {
      throw fault(
          "Table %s cannot have both a column and a partition \"%s\". Rename one of them, or leave the field out with fields.whitelist."
              .formatted(table, name));
    }
  }

  void requireFits(TableName table, List<Field> fields) {
    requireNoRival(table, fields);
    if (kind == Kind.CONSTANT) {
      return;
    }
    TypeKind type =
        fields.stream()
            .filter(field -> field.name().equals(argument))
            .findFirst()
            .orElseThrow(
                () ->
                    fault(
                        "Table %s has no column \"%s\" to be partitioned by. Its columns are %s."
                            .formatted(table, argument, fields.stream().map(Field::name).toList())))
            .type()
            .kind();
    if (isColumn() && !SPELLABLE.contains(type)) {
      throw fault(
          "Column \"%s\" of table %s is of kind %s, which cannot name a folder. For a time, write something like dt=date(%s)."
              .formatted(name, table, type, name));
    }
    if (!isColumn() && !TIMES.contains(type)) {
      throw fault(
          "%s needs a date or timestamp, and that column of table %s is of kind %s. For a new table, set column.%s.type=timestamptz."
              .formatted(this, table, type, argument));
    }
  }

  @Override
  public String toString() {
    return isColumn()
        ? name
        : name + "=" + (kind == Kind.CONSTANT ? argument : kind.word() + "(" + argument + ")");
  }

  static FatalException fault(String message) {
    return FatalException.ofSetting(SETTING, message);
  }

  private static PartitionKey parse(String text) {
    String[] sides = text.split("=", 2);
    String name = sides[0].strip();
    if (name.isEmpty() || name.startsWith("_") || name.startsWith(".")) {
      throw fault(
          "\""
              + text
              + "\" needs a name that starts with neither _ nor a dot, since readers skip such folders.");
    }
    if (sides.length == 1) {
      return ofColumn(name);
    }
    String value = sides[1].strip();
    Matcher call = CALL.matcher(value);
    if (!call.matches()) {
      try {
        var unused = PartitionPaths.folderOf(name, value);
      } catch (BadRowException e) {
        throw fault("In \"" + text + "\", " + e.reason() + ".");
      }
      return new PartitionKey(name, Kind.CONSTANT, value);
    }
    return Stream.of(Kind.values())
        .filter(kind -> kind.isOfTime() && kind.word().equalsIgnoreCase(call.group(1)))
        .map(kind -> new PartitionKey(name, kind, call.group(2).strip()))
        .findFirst()
        .orElseThrow(
            () ->
                fault("In \"" + text + "\", the function must be date, year, month, day or hour."));
  }
}
