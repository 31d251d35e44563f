package io.penstock.benchmarks;

import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;

/** The measured rounds of one case. */
public record Result(Scenario.Case of, String contender, List<Measurement> rounds) {
  DoubleStream rates() {
    return rounds.stream().mapToDouble(Measurement::rowsPerSecond);
  }

  public double rate() {
    return median(rates()).orElseThrow();
  }

  public OptionalDouble cpuMicrosPerRow(MeasuredProcess party) {
    return median(
        rounds.stream()
            .map(round -> round.cpuMicrosPerRow().get(party))
            .filter(Objects::nonNull)
            .mapToDouble(Double::doubleValue));
  }

  List<String> remarks() {
    return rounds.stream().flatMap(round -> round.remarks().stream()).distinct().toList();
  }

  private static OptionalDouble median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    int n = sorted.length;
    return n == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of((sorted[(n - 1) / 2] + sorted[n / 2]) / 2);
  }
}
