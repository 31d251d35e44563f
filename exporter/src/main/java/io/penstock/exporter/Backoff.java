package io.penstock.exporter;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Secrets;
import java.time.Duration;

/** How long an export waits after an outage, and when it gives up. */
public final class Backoff {
  private static final long FIRST_MILLIS = 200;
  private static final long LONGEST_MILLIS = 5000;

  private final int limit;

  public Backoff(ExportJob job) {
    limit = job.settings.all().getInt(ExportSettings.RETRIES);
  }

  /**
   * The wait after an outage that follows so many retries in a row.
   *
   * @throws FatalException if no retry is left
   */
  public Duration after(OutageException outage, int retries) {
    if (retries == limit) {
      throw new FatalException(
          outage
              .explanation()
              .map(
                  why ->
                      "Gave up after %s retries (%s). %s"
                          .formatted(retries, ExportSettings.RETRIES, Secrets.hide(why))),
          outage);
    }
    return Duration.ofMillis(Math.min(LONGEST_MILLIS, FIRST_MILLIS << Math.min(retries, 10)));
  }
}
