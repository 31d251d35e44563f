package io.penstock.stores.postgres.log;

import io.penstock.spi.failure.OutageException;
import io.penstock.stores.postgres.PostgresErrors;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/** The messages of a slot's stream, with a look at those that have already arrived. */
final class Messages {
  /** A message of pgoutput, which begins at this offset. */
  static final class Message {
    final byte[] bytes;
    final int offset;
    final long address;

    Message(byte[] bytes, int offset, long address) {
      this.bytes = bytes;
      this.offset = offset;
      this.address = address;
    }
  }

  private final PGReplicationStream stream;
  private final long timeoutNanos;
  private final List<Message> ahead = new ArrayList<>();
  private int taken;

  Messages(
      SqlConnection replication, String slot, String publication, long from, Duration timeout) {
    timeoutNanos = timeout.toSeconds() * Duration.ofSeconds(1).toNanos();
    stream =
        replication.call(
            jdbc ->
                jdbc.unwrap(PGConnection.class)
                    .getReplicationAPI()
                    .replicationStream()
                    .logical()
                    .withSlotName(slot)
                    .withStartPosition(LogSequenceNumber.valueOf(from))
                    .withSlotOption("proto_version", 1)
                    .withSlotOption("binary", true)
                    // The driver puts quotes around an option, but does not escape it.
                    .withSlotOption("publication_names", Sql.quote(publication).replace("'", "''"))
                    // Left to itself it would confirm addresses that are not stored in Kafka.
                    .withAutomaticFlush(false)
                    // It would also time reads out after this interval.
                    .withStatusInterval(Integer.MAX_VALUE, TimeUnit.MILLISECONDS)
                    .start());
  }

  /** The next one, or null if none has arrived. */
  @Nullable Message next() {
    if (ahead.isEmpty()) {
      return receive();
    }
    Message next = ahead.get(taken++);
    if (taken == ahead.size()) {
      ahead.clear();
      taken = 0;
    }
    return next;
  }

  /** The one that follows the next so many, which have been looked at; null if it is not here. */
  @Nullable Message peek(int skipped) {
    if (taken + skipped < ahead.size()) {
      return ahead.get(taken + skipped);
    }
    ahead.subList(0, taken).clear();
    taken = 0;
    Message message = receive();
    if (message != null) {
      ahead.add(message);
    }
    return message;
  }

  /** How far the server has read its log. It holds when no message and no transaction is left. */
  long serverAddress() {
    return stream.getLastReceiveLSN().asLong();
  }

  void confirm(long address) {
    stream.setFlushedLSN(LogSequenceNumber.valueOf(address));
    stream.setAppliedLSN(LogSequenceNumber.valueOf(address));
    keepAlive();
  }

  void keepAlive() {
    try {
      stream.forceUpdateStatus();
    } catch (SQLException e) {
      throw PostgresErrors.classifyRead(e);
    }
  }

  private @Nullable Message receive() {
    try {
      long start = System.nanoTime();
      ByteBuffer buffer = stream.readPending();
      if (buffer != null) {
        return new Message(
            buffer.array(),
            buffer.arrayOffset() + buffer.position(),
            stream.getLastReceiveLSN().asLong());
      }
      // The driver also answers null when a read times out, even in the middle of a message.
      if (stream.isClosed() || System.nanoTime() - start >= timeoutNanos) {
        throw new OutageException("PostgreSQL has stopped sending its log");
      }
      return null;
    } catch (SQLException e) {
      throw PostgresErrors.classifyRead(e);
    }
  }
}
