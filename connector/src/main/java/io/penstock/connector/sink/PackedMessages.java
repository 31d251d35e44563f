package io.penstock.connector.sink;

import io.penstock.engine.job.Message;
import io.penstock.spi.bytes.ByteSink;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block of raw messages in a few arrays. A message is unpacked when it is first asked for. */
final class PackedMessages extends AbstractList<Message> {
  /** Larger messages are too few to burden the garbage collector, and dearer to copy. */
  private static final long MAX_MESSAGE_BYTES = 4096;

  private final SinkMessage.Origin[] origins;
  private final int[] starts;
  private byte[] bytes;

  /** The pipeline tells messages apart by identity, so each is unpacked only once. */
  private final @Nullable Message[] unpacked;

  private int unpackedCount;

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
    unpacked = new Message[starts.length];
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
    Message message = unpacked[index];
    if (message == null) {
      message = new RawMessage(ByteBuffer.wrap(bytes).position(starts[index]), origins[index]);
      unpacked[index] = message;
      if (++unpackedCount == size()) {
        // A refused span unpacks all its messages, and memory.bytes counts only one copy of each.
        bytes = new byte[0];
      }
    }
    return message;
  }

  @Override
  public int size() {
    return starts.length;
  }
}
