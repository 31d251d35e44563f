package io.penstock.engine.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.spi.config.Settings;
import io.penstock.spi.offset.SourceId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;

class SourceSchedulerTest {
  private static final SourceId A = new SourceId("t", 0);
  private static final SourceId B = new SourceId("t", 1);
  private static final SourceId C = new SourceId("t", 2);
  private static final Set<SourceId> ALL = Set.of(A, B, C);

  private long nanos;

  private SourceScheduler scheduler(String concurrency) {
    ConfigDef definition = new ConfigDef();
    SourceConcurrency.define(definition);
    return new SourceScheduler(
        new Settings(definition, Map.of("sources.concurrency", concurrency)), () -> nanos);
  }

  @Test
  void readsAllPartitionsUnlessLimited() {
    SourceScheduler scheduler = scheduler("allow");
    scheduler.delivered(A);
    assertThat(scheduler.choose(ALL)).isEqualTo(ALL);
  }

  @Test
  void theFirstToDeliverTakeThePlaces() {
    SourceScheduler scheduler = scheduler("2");
    assertThat(scheduler.choose(ALL)).isEqualTo(ALL);
    List.of(C, A, B).forEach(scheduler::delivered);
    assertThat(scheduler.choose(ALL)).containsExactlyInAnyOrder(A, C);
  }

  @Test
  void busySourcesTakeTurnsEvenIfOneAlwaysAnswersFirst() {
    SourceScheduler scheduler = scheduler("never");
    List<SourceId> turns = new ArrayList<>();
    for (int commit = 0; commit < 6; commit++) {
      scheduler.choose(ALL).stream()
          .sorted(Comparator.comparingInt(SourceId::partition))
          .forEach(scheduler::delivered);
      turns.addAll(scheduler.choose(ALL));
      scheduler.committed();
    }
    assertThat(turns).containsExactly(A, B, C, A, B, C);
  }

  @Test
  void anIdleSourceGivesWayAndIsHeardAgainIfTheOthersAreIdleToo() {
    SourceScheduler scheduler = scheduler("never");
    scheduler.delivered(A);
    nanos += 1_000_000_000;
    assertThat(scheduler.choose(ALL)).containsExactlyInAnyOrder(B, C);
    nanos += 1_000_000_000;
    assertThat(scheduler.choose(ALL)).isEqualTo(ALL);
  }

  @Test
  void refusesOtherWords() {
    assertThatThrownBy(() -> scheduler("0")).hasMessageContaining("a positive number");
  }
}
