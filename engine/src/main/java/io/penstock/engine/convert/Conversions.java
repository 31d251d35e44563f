package io.penstock.engine.convert;

import io.penstock.engine.convert.number.DecimalConversion;
import io.penstock.engine.convert.number.FlagConversion;
import io.penstock.engine.convert.number.FloatConversion;
import io.penstock.engine.convert.number.IntegerConversion;
import io.penstock.engine.convert.number.NumberStyle;
import io.penstock.engine.convert.number.Numbers;
import io.penstock.engine.convert.time.CountUnit;
import io.penstock.engine.convert.time.DatabaseZone;
import io.penstock.engine.convert.time.DateStyle;
import io.penstock.engine.convert.time.IntervalConversion;
import io.penstock.engine.convert.time.TimeConversion;
import io.penstock.engine.convert.time.TimeCounts;
import io.penstock.engine.convert.time.TimestampConversion;
import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.store.TableTraits;
import io.penstock.spi.store.TableTraits.Trait;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.GeometryForm;
import io.penstock.spi.type.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;

/** Makes the {@link Conversion} for each column, as the settings direct. All threads share it. */
public final class Conversions {

  public static final String TIME_UNIT = "timestamp.unit";
  public static final String DECIMAL_SCALE = "decimal.scale";
  public static final String DATE_STYLE = "date.style";
  public static final String NUMBER_STYLE = "number.style";
  static final String CONTROL_POLICY = "control.characters";
  static final String NUL_POLICY = "nul.policy";
  static final String BYTES_ENCODING = "bytes.encoding";
  static final String JSON_STRINGS = "json.strings";

  private final DatabaseZone zone;
  private final NulPolicy nulPolicy;
  private final ControlPolicy controlPolicy;
  private final NumberStyle numberStyle;
  private final Function<String, DateStyle> dateStyles;
  private final Function<String, JsonStringRule> jsonStrings;
  private final Function<String, CountUnit> units;
  private final BytesConversion.Encoding bytesEncoding;
  private final Map<String, Integer> columnScales = new HashMap<>();

  /** Reads the settings, and throws a {@link FatalException} that names a wrong one. */
  public Conversions(Settings settings) {
    zone = new DatabaseZone(SharedSettings.zone(settings));
    nulPolicy = choice(NulPolicy.class, NUL_POLICY, settings.getString(NUL_POLICY));
    bytesEncoding = bytesEncoding(settings);
    units = byColumn(settings, TIME_UNIT, (key, word) -> choice(CountUnit.class, key, word));
    controlPolicy = choice(ControlPolicy.class, CONTROL_POLICY, settings.getString(CONTROL_POLICY));
    dateStyles = byColumn(settings, DATE_STYLE, DateStyle::new);
    numberStyle = new NumberStyle(NUMBER_STYLE, settings.getString(NUMBER_STYLE));
    jsonStrings =
        byColumn(settings, JSON_STRINGS, (key, word) -> choice(JsonStringRule.class, key, word));
    settings
        .perColumn(DECIMAL_SCALE)
        .forEach((column, text) -> columnScales.put(column, scale(column, text)));
  }

  public static void define(ConfigDef definition) {
    SharedSettings.defineZone(definition)
        .choice(
            TIME_UNIT,
            "The unit of a number that is loaded into a date, time, timestamp or interval column. With `none`, such numbers are rejected. Use `column.<name>.timestamp.unit` for a single column.",
            words(CountUnit.class))
        .choice(
            BYTES_ENCODING,
            "How to decode text that is loaded into a binary column. `base64` also accepts hexadecimal after `\\x`. `hex` is plain hexadecimal. `utf8` stores the text itself. `bytea` reads PostgreSQL's hex and escape formats. `copy` reads PostgreSQL's hex format, and stores any other text as it is. With `value.format=copy`, the default depends on `copy.dialect`.",
            words(BytesConversion.Encoding.class))
        .choice(
            JSON_STRINGS,
            "How to load text into a JSON column. `keep` stores it as a JSON string, and `parse` reads it as a JSON document. `auto` keeps strings from schemaless JSON, and parses text from CSV, from records with a schema and from change events. Use `column.<name>.json.strings` for a single column.",
            words(JsonStringRule.class))
        .choice(
            NUL_POLICY,
            "What to do with a NUL character (U+0000) if the store does not allow it in text or JSON: `reject` the record, `strip` the character, or `replace` it with U+FFFD.",
            "reject",
            "strip",
            "replace")
        .choice(
            CONTROL_POLICY,
            "What to do with control characters in a text column, other than tabs and line breaks: `keep` them, `reject` the record, `strip` them, or `replace` each with a space.",
            words(ControlPolicy.class))
        .add(
            DATE_STYLE,
            ConfigDef.Type.STRING,
            DateStyle.ISO,
            "Which date formats to accept in addition to ISO 8601. `iso` accepts no others. `unambiguous` accepts dates that start with the year or have an English month name. `dmy` and `mdy` also accept dates with the day or the month first. `spreadsheet` accepts serial numbers. You can also give a Java pattern, such as `dd.MM.yy`.")
        .add(
            NUMBER_STYLE,
            ConfigDef.Type.STRING,
            NumberStyle.PLAIN,
            "The format of numbers in text, given as the way that it writes 1234.5: for example `1,234.5`, `1.234,5`, `1234,5` or `1 234,5`. All styles but the default also read `(12)` and `12-` as negative.");
  }

  /** The suffixes of the {@code column.<name>.<suffix>} settings that are read here. */
  public static List<String> columnSettings() {
    return List.of(TIME_UNIT, DECIMAL_SCALE, DATE_STYLE, JSON_STRINGS);
  }

  /** A new conversion, whose rejections name the column. */
  public Conversion to(String column, DataType type, TableTraits traits) {
    return to(column, type, traits, true);
  }

  /**
   * The same for a certain source.
   *
   * @param spellsDocuments whether the source sends a JSON document as text
   */
  public Conversion to(String column, DataType type, TableTraits traits, boolean spellsDocuments) {
    Conversion conversion = build(column, type, traits, spellsDocuments);
    if (!spellsDocuments || type.kind() == TypeKind.JSON || !holdsJson(type)) {
      return conversion;
    }
    // Once a list, map or struct is itself written in JSON, the strings inside it are strings.
    Conversion ofJson = build(column, type, traits, false);
    char bracket = type.kind() == TypeKind.LIST || type.kind() == TypeKind.ARRAY ? '[' : '{';
    Json json = new Json();
    return value -> (json.isWrittenInJson(value, bracket) ? ofJson : conversion).apply(value);
  }

  public boolean hasBinaryDecimals(String column) {
    return columnScales.containsKey(column);
  }

  public DateStyle dateStyleOf(String column) {
    return dateStyles.apply(column);
  }

  private static boolean holdsJson(DataType type) {
    return type.kind() == TypeKind.JSON
        || type.fields().stream().anyMatch(part -> holdsJson(part.type()));
  }

  private Conversion build(
      String column, DataType type, TableTraits traits, boolean spellsDocuments) {
    Conversion conversion = styled(column, type, byKind(column, type, traits, spellsDocuments));
    boolean keepsJson = type.kind() == TypeKind.JSON || type.kind() == TypeKind.TEXT;
    Json json = new Json();
    return value -> {
      try {
        if (value.kind() == ValueKind.JSON && !keepsJson) {
          json.expand(value);
          if (value.isMissing()) {
            return false;
          }
        }
        // Direct calls for the commonest kinds can be inlined.
        if (conversion instanceof IntegerConversion integers) {
          return integers.apply(value);
        }
        return conversion instanceof TextConversion texts
            ? texts.apply(value)
            : conversion.apply(value);
      } catch (BadRowException e) {
        throw e.inColumn(column);
      }
    };
  }

  private Conversion styled(String column, DataType type, Conversion plain) {
    GeometryForm geometry = GeometryForm.of(type);
    if (geometry != null) {
      return new GeometryConversion(geometry, plain);
    }
    if (type.equals(DataType.HSTORE)) {
      return new HstoreConversion(plain);
    }
    if (type.equals(DataType.ONE_BIT)) {
      // Change events hold a single bit as a boolean.
      return value -> {
        if (value.kind() == ValueKind.BOOLEAN) {
          value.setText(value.asBoolean() ? "1" : "0");
        }
        return plain.apply(value);
      };
    }
    return switch (type.kind()) {
      case INT, UINT, FLOAT32, FLOAT64, DECIMAL ->
          columnScales.containsKey(column) ? plain : numberStyle.before(plain);
      case TEXT -> controlPolicy.before(plain);
      default -> plain;
    };
  }

  private Conversion byKind(
      String column, DataType type, TableTraits traits, boolean spellsDocuments) {
    NulPolicy nuls = traits.has(Trait.TEXT_HOLDS_NUL) ? NulPolicy.KEEP : nulPolicy;
    CountUnit counts = units.apply(column);
    List<Conversion> parts =
        type.fields().stream()
            .map(field -> to(column, field.type(), traits, spellsDocuments))
            .toList();
    return switch (type.kind()) {
      case BOOLEAN -> new BooleanConversion();
      case INT, UINT -> {
        Conversion integers = new IntegerConversion(type, numbers(column));
        yield type.takesBooleans() ? new FlagConversion(integers) : integers;
      }
      case FLOAT32, FLOAT64 -> new FloatConversion(type, numbers(column));
      case DECIMAL -> new DecimalConversion(type, traits, numbers(column));
      case TEXT -> new TextConversion(type.size(), nuls, traits.has(Trait.TEXT_HOLDS_BYTES));
      case ENUM -> new EnumConversion(type.symbols());
      case JSON ->
          new JsonConversion(nuls, jsonStrings.apply(column).parses(spellsDocuments), traits);
      case BYTES -> new BytesConversion(type.size(), bytesEncoding);
      case UUID -> new UuidConversion();
      case DATE, TIMESTAMP, INSTANT ->
          new TimestampConversion(type, zone, new TimeCounts(column, counts), dateStyleOf(column));
      case TIME -> new TimeConversion(type.scale(), new TimeCounts(column, counts));
      case INTERVAL -> new IntervalConversion(type.scale(), new TimeCounts(column, counts));
      case LIST, ARRAY -> new ListConversion(type, parts.get(0));
      case MAP -> new MapConversion(type, parts.get(0), parts.get(1));
      case STRUCT -> new StructConversion(type.fields(), parts);
    };
  }

  /** Neither server writes base64 in the text of {@code COPY}. */
  private static BytesConversion.Encoding bytesEncoding(Settings settings) {
    if (settings.isGiven(BYTES_ENCODING) || !"copy".equals(settings.values().get("value.format"))) {
      return choice(
          BytesConversion.Encoding.class, BYTES_ENCODING, settings.getString(BYTES_ENCODING));
    }
    return switch (settings.getString("copy.dialect")) {
      case "postgresql" -> BytesConversion.Encoding.BYTEA;
      case "mysql" -> BytesConversion.Encoding.UTF8;
      default -> BytesConversion.Encoding.COPY;
    };
  }

  private Numbers numbers(String column) {
    return new Numbers(column, columnScales.get(column));
  }

  /** A setting that single columns may override. It is parsed from its key and its text. */
  private static <T> Function<String, T> byColumn(
      Settings settings, String key, BiFunction<String, String, T> parse) {
    T usual = parse.apply(key, settings.getString(key));
    Map<String, T> overrides = new HashMap<>();
    settings
        .perColumn(key)
        .forEach(
            (column, text) ->
                overrides.put(column, parse.apply(Settings.columnKey(column, key), text)));
    return column -> overrides.getOrDefault(column, usual);
  }

  private static int scale(String column, String text) {
    if (!text.matches("-?\\d{1,4}")) {
      throw FatalException.ofSetting(
          Settings.columnKey(column, DECIMAL_SCALE),
          "The scale must be a whole number of fraction digits, such as 2.");
    }
    return Integer.parseInt(text);
  }

  private static <E extends Enum<E>> E choice(Class<E> choices, String key, String word) {
    List<String> words = List.of(words(choices));
    if (!words.contains(word)) {
      throw FatalException.ofSetting(key, "Write one of: " + String.join(", ", words) + ".");
    }
    return choices.getEnumConstants()[words.indexOf(word)];
  }

  private static String[] words(Class<? extends Enum<?>> choices) {
    return Stream.of(choices.getEnumConstants())
        .map(choice -> choice.name().toLowerCase(Locale.ROOT))
        .toArray(String[]::new);
  }
}
