package io.penstock.connector.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.spi.offset.SourceId;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.junit.jupiter.api.Test;

class PartitionPauserTest {
  private static final SourceId A = new SourceId("t", 0);
  private static final SourceId B = new SourceId("t", 1);
  private static final SourceId C = new SourceId("t", 2);
  private static final Set<SourceId> ALL = Set.of(A, B, C);

  private final List<String> calls = new ArrayList<>();
  private final PartitionPauser pauser = new PartitionPauser(contextThatNotesCalls());

  @Test
  void namesAllPartitionsThatChangeInOneCall() {
    pauser.readOnly(Set.of(), ALL);
    pauser.readOnly(Set.of(), ALL);
    pauser.readOnly(Set.of(A, B), ALL);
    pauser.readOnly(Set.of(C), ALL);
    pauser.readOnly(ALL, ALL);

    assertThat(calls)
        .containsExactly(
            "pause [0, 1, 2]", "resume [0, 1]", "pause [0, 1]", "resume [2]", "resume [0, 1]");
    assertThat(pauser.isFullyOpen()).isTrue();
  }

  private SinkTaskContext contextThatNotesCalls() {
    return (SinkTaskContext)
        Proxy.newProxyInstance(
            SinkTaskContext.class.getClassLoader(),
            new Class<?>[] {SinkTaskContext.class},
            (context, method, arguments) -> {
              List<Integer> partitions =
                  Arrays.stream((TopicPartition[]) arguments[0])
                      .map(TopicPartition::partition)
                      .sorted()
                      .toList();
              calls.add(method.getName() + " " + partitions);
              return null;
            });
  }
}
