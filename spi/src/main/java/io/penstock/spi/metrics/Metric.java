package io.penstock.spi.metrics;

import java.time.Duration;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One figure that is taken from a reading of type {@code S}. As in Kafka, a name that ends in
 * {@code -total} only ever grows.
 */
public record Metric<S>(String name, String description, Class<?> type, Function<S, Object> value) {
  public static <S> Metric<S> count(String name, String description, ToLongFunction<S> value) {
    return new Metric<>(name, description, Long.class, value::applyAsLong);
  }

  /** A time that is not known shows as NaN. */
  public static <S> Metric<S> seconds(
      String name, String description, Function<S, @Nullable Duration> value) {
    return new Metric<>(
        name, description, Double.class, reading -> secondsOf(value.apply(reading)));
  }

  public static <S> Metric<S> word(String name, String description, Function<S, String> value) {
    return new Metric<>(name, description, String.class, value::apply);
  }

  /** The time spent in each stage. */
  public static <S, A extends Stage> Stream<Metric<S>> stages(
      A[] stages, Function<S, ActivityTimes<A>> times) {
    return Stream.of(stages)
        .map(
            stage ->
                seconds(
                    "stage-" + spell(stage.name()) + "-seconds-total",
                    stage.description(),
                    reading -> times.apply(reading).of(stage)));
  }

  /** The name of a constant, as metrics and the history table spell it. */
  public static String spell(String constant) {
    return constant.toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static double secondsOf(@Nullable Duration time) {
    return time == null ? Double.NaN : time.getSeconds() + time.getNano() / 1e9;
  }
}
