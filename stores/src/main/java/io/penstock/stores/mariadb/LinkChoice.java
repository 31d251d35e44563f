package io.penstock.stores.mariadb;

import io.penstock.spi.compression.CompressionSettings;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.store.StoreSettings;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides whether a session is compressed. The protocol has only zlib, and settles that when it
 * connects. So under {@code auto} a busy writer times the link now and then, on a second
 * connection.
 */
final class LinkChoice {
  private static final Logger LOG = LoggerFactory.getLogger(LinkChoice.class);
  private static final long BUSY_BYTES = 4 << 20;
  private static final Duration PROBE_EVERY = Duration.ofMinutes(1);
  private static final int PROBE_BYTES = 512 << 10;

  /** The first ones may be slowed by TCP's slow start. */
  private static final int PROBES = 3;

  /** About what one core deflates, so compression would slow a faster link down. */
  private static final double FAST_BYTES_PER_NANO = 0.02;

  private final Settings settings;
  private final String policy;
  private final AtomicLong sentBytes = new AtomicLong();
  private long nextProbe = System.nanoTime();

  LinkChoice(Settings settings) {
    this.settings = settings;
    this.policy = settings.getString(CompressionSettings.POLICY);
    String codec = settings.getString(CompressionSettings.CODEC);
    if (codec != null && !codec.equals("zlib")) {
      throw FatalException.ofSetting(CompressionSettings.CODEC, "This store has: zlib.");
    }
    if (MariaDbConnections.parameters(StoreSettings.from(settings)).containsKey("useCompression")) {
      throw FatalException.ofSetting(
          StoreSettings.URL, "Set " + CompressionSettings.POLICY + " instead of useCompression.");
    }
  }

  Session open() {
    return Session.toLoad(settings, policy.equals("always"));
  }

  /** For writers to count in. */
  AtomicLong sentBytes() {
    return sentBytes;
  }

  /**
   * The session to go on with: this one, which has no transaction open, or one that replaces it.
   */
  Session review(Session current) {
    if (!policy.equals("auto")
        || sentBytes.get() < BUSY_BYTES
        || System.nanoTime() - nextProbe < 0) {
      return current;
    }
    sentBytes.set(0);
    nextProbe = System.nanoTime() + PROBE_EVERY.toNanos();
    Session better;
    try {
      boolean slow = isSlow(current);
      if (slow == current.isCompressed()) {
        return current;
      }
      better = Session.toLoad(settings, slow);
    } catch (OutageException e) {
      LOG.debug("The link could not be timed", e);
      return current;
    }
    LOG.info(
        "The link to the server is {}",
        better.isCompressed() ? "slow, so rows are compressed" : "fast again");
    current.close();
    return better;
  }

  private boolean isSlow(Session current) {
    int bytes = Math.min(PROBE_BYTES, current.maxPacket() / 2);
    String ballast = "DO '" + "x".repeat(bytes) + "'";
    try (Session plain = Session.toLoad(settings, false)) {
      long roundTrip = Math.min(time(plain, "DO 0"), time(plain, "DO 0"));
      return IntStream.range(0, PROBES)
          .allMatch(probe -> (time(plain, ballast) - roundTrip) * FAST_BYTES_PER_NANO > bytes);
    }
  }

  private static long time(Session session, String sql) {
    long start = System.nanoTime();
    session.connection().execute(sql);
    return System.nanoTime() - start;
  }
}
