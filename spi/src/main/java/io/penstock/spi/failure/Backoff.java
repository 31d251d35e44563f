package io.penstock.spi.failure;

/** How long to wait after an outage: twice as long for each retry in a row, up to a limit. */
public record Backoff(long firstMillis, long longestMillis) {
  private static final int MAX_DOUBLINGS = 24;

  /** The wait after an outage that follows so many retries in a row. */
  public long millisAfter(int retries) {
    return Math.min(longestMillis, firstMillis << Math.min(retries, MAX_DOUBLINGS));
  }

  /** The failure for an outage that came when the setting allowed no more retries. */
  public static FatalException giveUp(OutageException outage, int retries, String setting) {
    return new FatalException(
        outage
            .explanation()
            .map(
                why ->
                    "Gave up after %s retries (%s). %s"
                        .formatted(retries, setting, Secrets.hide(why))),
        outage);
  }
}
