package io.penstock.engine.convert.time;

import io.penstock.spi.row.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An interval read from ISO 8601 or from PostgreSQL's words. */
final class IntervalText {
  private static final int MAX_LENGTH = 256;
  private static final String NUMBER = "([-+]?\\d+(?:\\.\\d+)?)";
  private static final Pattern ISO =
      Pattern.compile(
          "([-+])?p(?!$)(?:#y)?(?:#m)?(?:#w)?(?:#d)?(?:t(?!$)(?:#h)?(?:#m)?(?:#s)?)?"
              .replace("#", NUMBER));
  private static final List<String> ISO_UNITS = List.of("y", "mon", "w", "d", "h", "m", "s");
  private static final Pattern AMOUNT = Pattern.compile(NUMBER + " *([a-z]+),? *");
  private static final Pattern CLOCK =
      Pattern.compile("([-+]?)(\\d+):([0-5]\\d)(?::([0-5]\\d(?:\\.\\d+)?))?");

  private BigDecimal months = BigDecimal.ZERO;
  private BigDecimal days = BigDecimal.ZERO;
  private BigDecimal nanos = BigDecimal.ZERO;

  private IntervalText() {}

  /** The interval that a text spells, or null. */
  static @Nullable IntervalText parse(Value value) {
    if (value.length() > MAX_LENGTH) {
      return null;
    }
    String text = value.asString().strip().toLowerCase(Locale.ROOT);
    IntervalText interval = new IntervalText();
    return interval.readIso(text) || interval.readWords(text) ? interval : null;
  }

  BigDecimal months() {
    return months;
  }

  BigDecimal days() {
    return days;
  }

  BigDecimal nanos() {
    return nanos;
  }

  private boolean readIso(String text) {
    Matcher iso = ISO.matcher(text);
    if (!iso.matches()) {
      return false;
    }
    for (int i = 0; i < ISO_UNITS.size(); i++) {
      if (iso.group(i + 2) != null) {
        add(iso.group(i + 2), ISO_UNITS.get(i));
      }
    }
    if ("-".equals(iso.group(1))) {
      negate();
    }
    return true;
  }

  private boolean readWords(String text) {
    boolean ago = text.endsWith(" ago");
    String words =
        text.substring(text.startsWith("@") ? 1 : 0, text.length() - (ago ? 4 : 0)).strip();
    Matcher amount = AMOUNT.matcher(words);
    int at = 0;
    for (; amount.region(at, words.length()).lookingAt(); at = amount.end()) {
      if (!add(amount.group(1), amount.group(2))) {
        return false;
      }
    }
    Matcher clock = CLOCK.matcher(words).region(at, words.length());
    if (clock.matches()) {
      String sign = clock.group(1);
      add(sign + clock.group(2), "h");
      add(sign + clock.group(3), "m");
      add(sign + Objects.requireNonNullElse(clock.group(4), "0"), "s");
    } else if (at == 0 || at < words.length()) {
      return false;
    }
    if (ago) {
      negate();
    }
    return true;
  }

  private boolean add(String number, String unit) {
    switch (unit) {
      case "y", "yr", "yrs", "year", "years" -> months = sum(months, number, 12);
      case "mon", "mons", "month", "months" -> months = sum(months, number, 1);
      case "w", "week", "weeks" -> days = sum(days, number, 7);
      case "d", "day", "days" -> days = sum(days, number, 1);
      case "h", "hr", "hrs", "hour", "hours" -> nanos = sum(nanos, number, 3_600_000_000_000L);
      case "m", "min", "mins", "minute", "minutes" -> nanos = sum(nanos, number, 60_000_000_000L);
      case "s", "sec", "secs", "second", "seconds" -> nanos = sum(nanos, number, 1_000_000_000);
      case "ms", "millisecond", "milliseconds" -> nanos = sum(nanos, number, 1_000_000);
      case "us", "microsecond", "microseconds" -> nanos = sum(nanos, number, 1_000);
      default -> {
        return false;
      }
    }
    return true;
  }

  private static BigDecimal sum(BigDecimal total, String number, long factor) {
    return total.add(new BigDecimal(number).multiply(BigDecimal.valueOf(factor)));
  }

  private void negate() {
    months = months.negate();
    days = days.negate();
    nanos = nanos.negate();
  }
}
