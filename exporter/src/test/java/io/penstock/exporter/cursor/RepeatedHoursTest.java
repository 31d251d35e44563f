package io.penstock.exporter.cursor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepeatedHoursTest {
  /** On that day New York repeats 01:00 to 02:00 from 05:00 to 07:00 UTC, and Denver two later. */
  @ParameterizedTest
  @CsvSource({
    "2024-11-03T05:30:00Z, 2024-11-03T01:30, 2024-11-03T01:00",
    "2024-11-03T06:10:00Z, 2024-11-03T01:59:59, 2024-11-03T01:00",
    "2024-11-03T08:59:00Z, 2024-11-03T01:00, 2024-11-03T01:00",
    "2024-11-03T06:10:00Z, 2024-11-03T00:59:59, ",
    "2024-11-03T07:00:01Z, 2024-11-03T02:00, ",
    "2024-11-03T05:30:00Z, 2024-11-03T05:30, ",
    "2024-11-03T01:30:00Z, 2024-11-03T01:30, ",
    "2024-11-04T05:30:00Z, 2024-11-03T01:30, "
  })
  void findsTheHourThatAZoneMayShowAgain(Instant now, LocalDateTime newest, LocalDateTime start) {
    assertThat(RepeatedHours.at(now).startOfHourWith(newest).orElse(null)).isEqualTo(start);
  }
}
