package io.penstock.exporter.cursor;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The wall-clock hours that some time zone is living through twice, because its clocks go back. A
 * cursor on times of an unknown zone must not enter such an hour until it is over.
 */
record RepeatedHours(List<ZoneOffsetTransition> transitions) {
  /** No zone's clocks go back by more. */
  private static final Duration LONGEST = Duration.ofHours(2);

  private static final List<ZoneRules> ZONES =
      ZoneId.getAvailableZoneIds().stream().map(id -> ZoneId.of(id).getRules()).distinct().toList();

  /** Those whose first or second pass is under way at that instant. */
  static RepeatedHours at(Instant now) {
    return new RepeatedHours(
        ZONES.stream()
            .map(zone -> zone.nextTransition(now.minus(LONGEST)))
            .filter(Objects::nonNull)
            .filter(ZoneOffsetTransition::isOverlap)
            .filter(
                change ->
                    Duration.between(change.getInstant(), now)
                            .abs()
                            .compareTo(change.getDuration().abs())
                        <= 0)
            .toList());
  }

  /** The start of the earliest of these hours that holds the time. */
  Optional<LocalDateTime> startOfHourWith(LocalDateTime time) {
    return transitions.stream()
        .filter(change -> time.isBefore(change.getDateTimeBefore()))
        .map(ZoneOffsetTransition::getDateTimeAfter)
        .filter(start -> !time.isBefore(start))
        .min(Comparator.naturalOrder());
  }
}
