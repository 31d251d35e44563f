package io.penstock.connector.sink;

import io.penstock.engine.job.Message;
import io.penstock.spi.bytes.ByteSink;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block of raw messages in a few arrays, from which each is made again when it is asked for. */
final class PackedMessages extends AbstractList<Message> {
  /** Larger messages are too few to burden the garbage collector, and dearer to copy. */
  private static final long MAX_MESSAGE_BYTES = 4096;

  private final SinkMessage.Origin[] origins;
  private final int[] starts;
  private final byte[] bytes;

  /** The pipeline tells messages apart by identity, so each is made only once. */
  private final @Nullable Message[] made;

  private PackedMessages(List<Message> messages, int size) {
    origins = new SinkMessage.Origin[messages.size()];
    starts = new int[messages.size()];
    ByteSink packed = new ByteSink(size);
    for (int i = 0; i < starts.length; i++) {
      RawMessage message = (RawMessage) messages.get(i);
      origins[i] = message.origin();
      starts[i] = packed.size();
      message.writeTo(packed);
    }
    bytes = packed.array();
    made = new Message[starts.length];
  }

  /** Returns the list itself unless all its messages are raw and small. */
  static List<Message> of(List<Message> messages) {
    long size = 0;
    for (Message message : messages) {
      if (!(message instanceof RawMessage raw) || raw.packedBytes() > MAX_MESSAGE_BYTES) {
        return messages;
      }
      size += raw.packedBytes();
    }
    return size > Integer.MAX_VALUE / 2 ? messages : new PackedMessages(messages, (int) size);
  }

  @Override
  public Message get(int index) {
    Message message = made[index];
    if (message == null) {
      message = new RawMessage(ByteBuffer.wrap(bytes).position(starts[index]), origins[index]);
      made[index] = message;
    }
    return message;
  }

  @Override
  public int size() {
    return starts.length;
  }
}
