package io.penstock.engine.convert.time;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Respells dates that are not in ISO 8601. It never guesses the order of day and month. */
public final class DateStyle {
  public static final String ISO = "iso";

  private static final Set<String> WORDS = Set.of(ISO, "unambiguous", "dmy", "mdy", "spreadsheet");
  private static final int LONGEST = 80;
  private static final LocalDateTime SERIAL_ZERO = LocalDate.of(1899, 12, 30).atStartOfDay();
  private static final BigDecimal MILLIS_PER_DAY = BigDecimal.valueOf(86_400_000);

  /** Spreadsheets count a 29 February 1900, so they disagree with the calendar until this day. */
  private static final BigDecimal FIRST_TRUE_SERIAL = BigDecimal.valueOf(61);

  /** Compiled only when a date needs them. */
  private static final class Spellings {
    static final Pattern DATE =
        Pattern.compile(
            "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? +)?(\\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\\d{1,4})"
                + "(?:(?:t|,? +)(\\d\\d?)(:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?)(?:[ \u202F]?([ap])m)?(.*))?");
  }

  private final String style;
  private final @Nullable DateTimeFormatter pattern;

  public DateStyle(String key, String style) {
    this.style = style;
    pattern = WORDS.contains(style) ? null : compile(key, style);
  }

  /** Whether the user has said how dates are written, beyond those that nobody could misread. */
  public boolean namesAnOrder() {
    return !style.equals(ISO) && !style.equals("unambiguous");
  }

  /** Whether text that looks like ISO 8601 may mean something else. */
  boolean overridesIso() {
    return style.matches("[yu]+-d.*");
  }

  /** The text in ISO 8601, which may yet name no real date; or null if it is not of this style. */
  @Nullable String respell(Value value) {
    if (style.equals(ISO) || value.length() > LONGEST) {
      return null;
    }
    String text = value.asString().strip();
    if (pattern != null) {
      return byPattern(pattern, text);
    }
    return style.equals("spreadsheet") ? ofSerial(text) : byParts(text.toLowerCase(Locale.ROOT));
  }

  private @Nullable String byParts(String text) {
    Matcher parts = Spellings.DATE.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    String first = parts.group(1);
    String second = parts.group(2);
    String third = parts.group(3);
    String date;
    if (first.matches("\\d{4}")) {
      date = date(first, second, third);
    } else if (isName(second) || (style.equals("dmy") && !isName(first))) {
      date = date(third, second, first);
    } else {
      date = isName(first) || style.equals("mdy") ? date(third, first, second) : null;
    }
    return date == null || parts.group(4) == null ? date : withClock(date, parts);
  }

  private static @Nullable String withClock(String date, Matcher parts) {
    int hour = Integer.parseInt(parts.group(4));
    String half = parts.group(6);
    if (half != null) {
      if (hour < 1 || hour > 12) {
        return null;
      }
      hour = hour % 12 + (half.equals("p") ? 12 : 0);
    }
    return date + " " + twoDigits(hour) + parts.group(5) + parts.group(7);
  }

  /** A year of two digits has no century, and could as well be the day. */
  private static @Nullable String date(String year, String month, String day) {
    if (year.length() != 4 || isName(day)) {
      return null;
    }
    int number = isName(month) ? monthOf(month) : Integer.parseInt(month);
    return year + "-" + twoDigits(number) + "-" + twoDigits(Integer.parseInt(day));
  }

  private static int monthOf(String name) {
    String capitals = name.toUpperCase(Locale.ROOT);
    return Stream.of(Month.values())
        .filter(month -> month.name().startsWith(capitals))
        .mapToInt(Month::getValue)
        .findFirst()
        .orElse(0);
  }

  private static boolean isName(String part) {
    return part.charAt(0) > '9';
  }

  private static String twoDigits(int number) {
    return (number < 10 ? "0" : "") + number;
  }

  private static @Nullable String ofSerial(String text) {
    if (!text.matches("\\d{1,7}(\\.\\d+)?")
        || new BigDecimal(text).compareTo(FIRST_TRUE_SERIAL) < 0) {
      return null;
    }
    long millis =
        new BigDecimal(text).multiply(MILLIS_PER_DAY).setScale(0, RoundingMode.HALF_UP).longValue();
    return SERIAL_ZERO.plus(Duration.ofMillis(millis)).toString();
  }

  private static @Nullable String byPattern(DateTimeFormatter pattern, String text) {
    try {
      TemporalAccessor parsed = pattern.parse(text);
      LocalTime time = parsed.query(TemporalQueries.localTime());
      if (time == null
          && (parsed.isSupported(ChronoField.HOUR_OF_AMPM)
              || parsed.isSupported(ChronoField.MINUTE_OF_HOUR))) {
        return null;
      }
      return parsed.query(TemporalQueries.zone()) != null
          ? Instant.from(parsed).toString()
          : LocalDate.from(parsed).atTime(time == null ? LocalTime.MIDNIGHT : time).toString();
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static DateTimeFormatter compile(String key, String style) {
    try {
      if (style.contains("d") && style.contains("M") && style.matches(".*[yu].*")) {
        return new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(style)
            .parseDefaulting(ChronoField.ERA, 1)
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);
      }
    } catch (IllegalArgumentException e) {
      throw FatalException.ofSetting(key, "Not a pattern: " + e.getMessage() + ".");
    }
    throw FatalException.ofSetting(
        key,
        "Write iso, unambiguous, dmy, mdy, spreadsheet, or a pattern with y, M and d such as dd.MM.yy.");
  }
}
