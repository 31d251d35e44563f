package io.penstock.spi.compression;

import io.penstock.spi.bytes.ByteSink;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Compresses one connection's packets as the policy directs. All its parsers share it. */
public final class Compressor {
  /** While {@code auto} is not compressing, one packet in so many is, to keep its figures fresh. */
  private static final int SAMPLE_EVERY = 64;

  private final CompressionSettings settings;
  private final CompressionBenefit payoff = new CompressionBenefit(System::nanoTime);
  private final AtomicLong packets = new AtomicLong();

  public Compressor(CompressionSettings settings) {
    this.settings = settings;
  }

  /**
   * The format of all packets, compressed or not, since a store may not let a request mix formats.
   */
  public @Nullable Codec format() {
    return settings.policy() == CompressionSettings.Policy.NEVER ? null : settings.codec();
  }

  /**
   * Puts all of a packet but its header into the {@link #format}. It is compressed if the policy
   * wants that and it shrinks. The header is left blank for the store to fill in.
   */
  public ByteSink pack(ByteSink packet, int headerBytes) {
    if (!isDue()) {
      return wrap(packet, headerBytes);
    }
    long start = System.nanoTime();
    int length = packet.size() - headerBytes;
    byte[] room = new byte[settings.codec().bound(length)];
    int compressed = settings.codec().compress(packet.array(), headerBytes, length, room, 0);
    payoff.compressed(length, Math.min(compressed, length), System.nanoTime() - start);
    if (compressed >= length) {
      return wrap(packet, headerBytes);
    }
    ByteSink packed = new ByteSink(headerBytes + compressed);
    packed.reserve(headerBytes);
    packed.put(room, 0, compressed);
    return packed;
  }

  /** As {@link #pack}, but never compressing. */
  public ByteSink wrap(ByteSink packet, int headerBytes) {
    Codec format = format();
    if (format == null) {
      return packet;
    }
    int length = packet.size() - headerBytes;
    ByteSink wrapped = new ByteSink(headerBytes + format.bound(length));
    wrapped.reserve(headerBytes);
    format.store(packet.array(), headerBytes, length, wrapped);
    return wrapped;
  }

  /** Learns from a request that the store has answered. */
  public void sent(RequestTiming transfer) {
    payoff.sent(transfer);
  }

  private boolean isDue() {
    return switch (settings.policy()) {
      case ALWAYS -> true;
      case NEVER -> false;
      case AUTO -> payoff.pays() || packets.incrementAndGet() % SAMPLE_EVERY == 0;
    };
  }
}
