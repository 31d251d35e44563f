package io.penstock.connector.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.engine.job.Message;
import io.penstock.spi.offset.SourceId;
import java.util.List;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

class PackedMessagesTest {
  private final List<Message> messages =
      List.of(
          raw(0, new byte[] {1}, new byte[] {2, 3}, TimestampType.CREATE_TIME, false),
          raw(1, null, new byte[0], TimestampType.LOG_APPEND_TIME, true),
          raw(0, new byte[0], null, TimestampType.NO_TIMESTAMP_TYPE, false));

  @Test
  void givesBackAllThatEachMessageHad() {
    List<Message> packed = PackedMessages.of(messages);

    assertThat(packed).isInstanceOf(PackedMessages.class);
    assertThat(packed)
        .usingRecursiveFieldByFieldElementComparator()
        .containsExactlyElementsOf(messages);
  }

  @Test
  void unpacksEachMessageOnlyOnce() {
    List<Message> packed = PackedMessages.of(messages);

    Message first = packed.get(1);

    assertThat(packed.get(1)).isSameAs(first);
  }

  @Test
  void keepsNoSecondCopyOnceAllAreUnpacked() {
    List<Message> packed = PackedMessages.of(messages);

    List<Message> unpacked = List.copyOf(packed);

    assertThat((Object) packed).hasFieldOrPropertyWithValue("bytes", new byte[0]);
    assertThat(packed).isEqualTo(unpacked);
  }

  @Test
  void leavesABlockWithALargeMessageAsItIs() {
    List<Message> block =
        List.of(messages.get(0), raw(0, null, new byte[5000], TimestampType.CREATE_TIME, false));

    assertThat(PackedMessages.of(block)).isSameAs(block);
  }

  private static Message raw(
      int partition, byte[] key, byte[] value, TimestampType type, boolean followsGap) {
    long offset = (1L << 40) + partition;
    return new RawMessage(
        new SinkRecord("orders", partition, null, key, null, value, offset, offset + 7, type),
        new SinkMessage.Origin(new SourceId("orders", partition), "", null, false),
        followsGap);
  }
}
