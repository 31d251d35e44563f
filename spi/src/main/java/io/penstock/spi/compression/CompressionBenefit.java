package io.penstock.spi.compression;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Judges whether compression pays. It does if raw packets would keep the link busy, and if it saves
 * more of the link's time than it costs the parsers.
 */
final class CompressionBenefit {
  private static final long PERIOD_NANOS = Duration.ofSeconds(1).toNanos();

  /** A link that is idle for longer than the rest of the time holds nothing up. */
  private static final double BUSY_SHARE = 0.25;

  private final LongSupplier nanoClock;
  private long periodStart;
  private double linkNanos;
  private double sentBytes;
  private double sentRawBytes;

  // These fade rather than restart, as a period may have no sample.
  private double compressingNanos;
  private double bytesIn;
  private double bytesOut;

  /** Guessing wrongly at first costs less on a fast link than on a slow one. */
  private volatile boolean pays = true;

  CompressionBenefit(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
    this.periodStart = nanoClock.getAsLong();
  }

  boolean pays() {
    return pays;
  }

  synchronized void compressed(int rawLength, int length, long nanos) {
    bytesIn += rawLength;
    bytesOut += length;
    compressingNanos += nanos;
  }

  synchronized void sent(RequestTiming transfer) {
    linkNanos += transfer.linkNanos();
    sentBytes += transfer.sentBytes();
    sentRawBytes += transfer.rawBytes();
    long elapsed = nanoClock.getAsLong() - periodStart;
    if (elapsed < PERIOD_NANOS) {
      return;
    }
    double nanosPerByte = linkNanos / sentBytes;
    pays =
        nanosPerByte * sentRawBytes > BUSY_SHARE * elapsed
            && nanosPerByte * (bytesIn - bytesOut) > compressingNanos;
    periodStart += elapsed;
    linkNanos = 0;
    sentBytes = 0;
    sentRawBytes = 0;
    compressingNanos /= 2;
    bytesIn /= 2;
    bytesOut /= 2;
  }
}
