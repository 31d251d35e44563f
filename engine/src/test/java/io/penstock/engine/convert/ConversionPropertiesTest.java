package io.penstock.engine.convert;

import static io.penstock.engine.convert.Converting.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class ConversionPropertiesTest {
  private static final String SEED = "1";

  private final Converting defaults = new Converting();

  @Property(seed = SEED, tries = 3000)
  void decimalsRoundAsBigDecimalDoes(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 40) int precision,
      @ForAll @IntRange(min = -3, max = 22) int scale) {
    BigDecimal number = number(seed);
    BigDecimal rounded = number.setScale(scale, RoundingMode.HALF_UP);
    String expected =
        rounded.precision() > precision
            ? "!does not fit"
            : (rounded.compareTo(number) == 0 ? "" : "~") + rounded.toPlainString();
    spellings(number)
        .forEach(value -> defaults.check(DataType.decimal(precision, scale), value, expected));
  }

  @Property(seed = SEED, tries = 3000)
  void integersAreExactOrRejected(
      @ForAll long seed, @ForAll @IntRange(max = 5) int doublings, @ForAll boolean signed) {
    BigDecimal number = number(seed);
    int bits = 8 << doublings;
    BigInteger whole = number.toBigInteger();
    boolean fits =
        signed ? whole.bitLength() < bits : whole.signum() >= 0 && whole.bitLength() <= bits;
    String expected = fits && new BigDecimal(whole).compareTo(number) == 0 ? whole.toString() : "!";
    DataType type = signed ? DataType.signed(bits) : DataType.unsigned(bits);
    spellings(number).forEach(value -> defaults.check(type, value, expected));
  }

  @Property(seed = SEED, tries = 3000)
  void fractionsBecomeTheNearestDouble(@ForAll long seed) {
    BigDecimal number = number(seed).multiply(new BigDecimal("0.00001"));
    for (Value value : spellings(number)) {
      defaults.to(DataType.FLOAT64).apply(value);
      assertThat(value.asDouble()).isEqualTo(Double.parseDouble(number.toString()));
    }
  }

  @Property(seed = SEED, tries = 3000)
  void timestampsAgreeWithJavaTime(
      @ForAll @LongRange(min = -1_000_000_000_000L, max = 1_000_000_000_000L) long seconds,
      @ForAll @IntRange(max = 999_999_999) int nanos,
      @ForAll @IntRange(min = -64_800, max = 64_800) int offset,
      @ForAll @IntRange(max = 9) int digits) {
    Instant instant = Instant.ofEpochSecond(seconds, nanos);
    long tick = (long) Math.pow(10, 9 - digits);
    Instant expected = Instant.ofEpochSecond(seconds, (nanos + tick / 2) / tick * tick);
    Value value = text(instant.atOffset(ZoneOffset.ofTotalSeconds(offset)).toString());
    assertThat(defaults.to(DataType.instant(digits)).apply(value))
        .isEqualTo(!expected.equals(instant));
    assertThat(Instant.ofEpochSecond(value.asLong(), value.nanos())).isEqualTo(expected);
  }

  @Property(seed = SEED, tries = 5000)
  void utf8IsJudgedAsTheJdkJudgesIt(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder();
    int[] edges = {0x7F, 0x80, 0x7FF, 0x800, 0xD7FF, 0xE000, 0xFFFF, 0x10000, 0x10FFFF};
    random
        .ints(1 + random.nextInt(30), 0, 60)
        .forEach(i -> text.appendCodePoint(i < edges.length ? edges[i] : 'a'));
    byte[] bytes = text.toString().getBytes(StandardCharsets.UTF_8);
    bytes[random.nextInt(bytes.length)] +=
        (byte) (random.nextBoolean() ? -'a' : random.nextInt(3) - 1);
    String decoded = new String(bytes, StandardCharsets.UTF_8);
    boolean valid = Arrays.equals(decoded.getBytes(StandardCharsets.UTF_8), bytes);
    Value value = new Value();
    value.setSlice(ValueKind.BYTES, bytes);
    defaults.check(
        DataType.TEXT, value, !valid ? "!UTF-8" : decoded.contains("\0") ? "!NUL" : decoded);
  }

  /** Most have about as many digits as a long, where the fast and the slow ways meet. */
  private static BigDecimal number(long seed) {
    Random random = new Random(seed);
    BigInteger digits = new BigInteger(random.nextInt(random.nextInt(4) == 0 ? 260 : 68), random);
    return new BigDecimal(
        random.nextBoolean() ? digits : digits.negate(),
        random.nextBoolean() ? 0 : random.nextInt(25) - 3);
  }

  private static List<Value> spellings(BigDecimal number) {
    Value binary = new Value();
    binary.setDecimal(number);
    return List.of(binary, text(number.toString()), text(number.toPlainString()));
  }
}
