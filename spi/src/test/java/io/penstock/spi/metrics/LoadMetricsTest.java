package io.penstock.spi.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadMetricsTest {
  private final AtomicLong clock = new AtomicLong(-500);
  private final LoadMetrics metrics = new LoadMetrics(clock::get);
  private final ActivityTimer<Activity> timer = metrics.timer();

  @Test
  void innerWorkCountsForItselfAloneAndUnfinishedWorkCounts() {
    timer.run(
        Activity.SENDING,
        () -> {
          clock.addAndGet(10);
          spend(Activity.COMMITTING, 30);
          clock.addAndGet(60);
          assertThat(metrics.read().share(Activity.SENDING)).isEqualTo(0.7);
        });
    clock.addAndGet(1000);

    assertThat(metrics.read().times().of(Activity.SENDING)).hasNanos(70);
    assertThat(metrics.read().times().of(Activity.COMMITTING)).hasNanos(30);
  }

  @Test
  void threadsAddUp() {
    timer.run(
        Activity.PARSING,
        () ->
            CompletableFuture.runAsync(
                    () -> spend(Activity.PARSING, 5), work -> new Thread(work).start())
                .join());

    assertThat(metrics.read().times().of(Activity.PARSING)).hasNanos(10);
  }

  @Test
  void failedWorkStopsCounting() {
    assertThatThrownBy(
            () ->
                timer.run(
                    Activity.SENDING,
                    () -> {
                      throw new InterruptedException();
                    }))
        .isInstanceOf(InterruptedException.class);
    clock.addAndGet(100);

    assertThat(metrics.read().times().of(Activity.SENDING)).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "AWAITING_RECORDS, READING",
    "AWAITING_PARSERS, PARSING",
    "AWAITING_DEAD_LETTERS, DEAD_LETTERS",
    "SENDING, STORE",
    "BISECTING, REFUSED_ROWS",
    "COMMITTING, COMMITS",
    "CONNECTING, STORE"
  })
  void theLimitIsWhatTookMostOfTheSendersTimeSinceTheLastReading(
      Activity longest, Bottleneck limit) {
    spend(Activity.SENDING, 10_000);
    LoadStats earlier = metrics.read();
    Activity.ofSender().forEach(activity -> spend(activity, 10));
    spend(longest, 1);

    assertThat(metrics.read().since(earlier).bottleneck()).isEqualTo(limit);
  }

  @Test
  void aSenderThatStarvesWhileTheReaderWaitsForMemoryIsLimitedByMemory() {
    spend(Activity.AWAITING_RECORDS, 100);
    spend(Activity.AWAITING_MEMORY, 50);

    assertThat(metrics.read().bottleneck()).isEqualTo(Bottleneck.MEMORY);
  }

  @Test
  void parsersThatWaitForCoresAreLimitedByTheCpu() {
    Duration minute = Duration.ofMinutes(1);
    ActivityTimes<Activity> times = new ActivityTimes<>(Map.of(Activity.AWAITING_PARSERS, minute));

    assertThat(new LoadStats(minute, Counts.NONE, 1, 0, times, minute, 0, 0, null).bottleneck())
        .isEqualTo(Bottleneck.CPU);
  }

  @Test
  void backingOffIsAnOutage() {
    spend(Activity.AWAITING_RECORDS, 10);
    metrics.committed(commitOf(1));
    metrics.retried();
    assertThat(metrics.read().bottleneck()).isEqualTo(Bottleneck.READING);

    clock.addAndGet(100);
    LoadStats down = metrics.read();
    assertThat(down.bottleneck()).isEqualTo(Bottleneck.OUTAGES);

    clock.addAndGet(100);
    assertThat(metrics.read().since(down).bottleneck()).isEqualTo(Bottleneck.OUTAGES);
  }

  @Test
  void eachCommitHasItsOwnPeak() {
    List<Long> peaks = new ArrayList<>();
    metrics.listen((commit, peak) -> peaks.add(peak));
    metrics.hold(100);
    metrics.hold(-90);
    metrics.committed(commitOf(3));
    metrics.hold(20);
    metrics.committed(commitOf(4));

    assertThat(peaks).containsExactly(100L, 30L);
    assertThat(metrics.read().peakHeldBytes()).isEqualTo(100);
    assertThat(metrics.read().counts().rows()).isEqualTo(7);
  }

  private void spend(Activity activity, long nanos) {
    timer.run(activity, () -> clock.addAndGet(nanos));
  }

  private static Commit commitOf(long rows) {
    return new Commit(
        Instant.EPOCH,
        Duration.ZERO,
        Duration.ZERO,
        null,
        Set.of(),
        new Counts(rows, 0, 0, 0, 0, 0));
  }
}
