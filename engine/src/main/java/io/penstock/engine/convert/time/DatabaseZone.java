package io.penstock.engine.convert.time;

import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one zone that relates instants to wall-clock times. Both are in seconds since 1970. */
public final class DatabaseZone {
  private final ZoneId id;
  private final ZoneRules rules;
  private final @Nullable ZoneOffset fixed;

  public DatabaseZone(ZoneId id) {
    this.id = id;
    rules = id.getRules();
    fixed = id.normalized() instanceof ZoneOffset offset ? offset : null;
  }

  long wallClock(long instant) {
    ZoneOffset offset = fixed != null ? fixed : rules.getOffset(Instant.ofEpochSecond(instant));
    return instant + offset.getTotalSeconds();
  }

  long instant(long wallClock) {
    if (fixed != null) {
      return wallClock - fixed.getTotalSeconds();
    }
    LocalDateTime local = LocalDateTime.ofEpochSecond(wallClock, 0, ZoneOffset.UTC);
    List<ZoneOffset> offsets = rules.getValidOffsets(local);
    if (offsets.size() != 1) {
      throw new BadRowException(
          Reason.of(
              "%s %s when the clocks change in %s ("
                  + SharedSettings.TIMEZONE
                  + "); send it with an offset",
              new Reason("the time", local.toString()),
              Reason.plain(offsets.isEmpty() ? "is skipped" : "happens twice"),
              Reason.plain(id.toString())));
    }
    return wallClock - offsets.get(0).getTotalSeconds();
  }
}
