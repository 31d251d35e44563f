package io.penstock.spi.compression;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.compression.CompressionSettings.Policy;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CompressorTest {
  private static final int HEADER = 3;
  private static final int MEGABYTE = 1_000_000;

  private final AtomicLong clock = new AtomicLong();
  private final CompressionBenefit payoff = new CompressionBenefit(clock::get);

  @ParameterizedTest
  @EnumSource
  void shrinksWhatItCan(Codec codec) {
    byte[] zeros = new byte[300_000];
    ByteSink packed =
        new Compressor(new CompressionSettings(Policy.ALWAYS, codec)).pack(packet(zeros), HEADER);

    assertThat(packed.size()).isLessThan(3000);
    assertThat(unpack(codec, packed, zeros.length)).isEqualTo(zeros);
  }

  @ParameterizedTest
  @EnumSource
  void leavesWhatWouldGrowAsItIsInAWrappingThatTheLibraryReads(Codec codec) {
    Compressor compressor = new Compressor(new CompressionSettings(Policy.ALWAYS, codec));
    for (int length : new int[] {1, 14, 15, 16, 269, 270, 271, 1 << 17, (1 << 17) + 1, 400_000}) {
      byte[] noise = new byte[length];
      new Random(length).nextBytes(noise);
      ByteSink packed = compressor.pack(packet(noise), HEADER);

      assertThat(packed.array()[packed.size() - 1]).isEqualTo(noise[length - 1]);
      assertThat(packed.size()).isLessThan(HEADER + 16 + length + length / 250);
      assertThat(unpack(codec, packed, length)).isEqualTo(noise);
    }
  }

  @Test
  void touchesNothingUnderNever() {
    Compressor compressor = new Compressor(new CompressionSettings(Policy.NEVER, Codec.LZ4));
    ByteSink packet = packet(new byte[1000]);

    assertThat(compressor.format()).isNull();
    assertThat(compressor.pack(packet, HEADER)).isSameAs(packet);
  }

  @Test
  void autoFollowsTheLink() {
    secondInWhichSendingTakes(20, 2);
    assertThat(payoff.pays()).isFalse();

    secondInWhichSendingTakes(900, 2);
    assertThat(payoff.pays()).isTrue();

    secondInWhichSendingTakes(20, 2);
    assertThat(payoff.pays()).isFalse();
  }

  @Test
  void autoGivesUpOnDataThatDoesNotShrink() {
    secondInWhichSendingTakes(900, 1);

    assertThat(payoff.pays()).isFalse();
  }

  private void secondInWhichSendingTakes(int millis, int ratio) {
    int raw = 40 * MEGABYTE;
    payoff.compressed(raw, raw / ratio, Duration.ofMillis(100).toNanos());
    clock.addAndGet(Duration.ofSeconds(1).toNanos());
    payoff.sent(
        new RequestTiming(raw, raw / ratio, Duration.ofMillis(millis), Duration.ofMillis(millis)));
  }

  private static ByteSink packet(byte[] contents) {
    ByteSink packet = new ByteSink(HEADER);
    packet.reserve(HEADER);
    packet.put(contents);
    return packet;
  }

  private static byte[] unpack(Codec codec, ByteSink packed, int length) {
    byte[] source = Arrays.copyOfRange(packed.array(), HEADER, packed.size());
    byte[] contents = new byte[length];
    assertThat(codec.decompress(source, source.length, contents, 0)).isEqualTo(length);
    return contents;
  }
}
