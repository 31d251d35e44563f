package io.penstock.benchmarks.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.cli.demo.Event;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.testing.servers.PostgresDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * The events as ready files of binary COPY, each with a connection to send it on. The encoding
 * shares no code with Penstock's, since it is what Penstock's result is checked against.
 */
public final class CopyFiles {
  private static final long EPOCH_MILLIS = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int LONGEST_ROW_BYTES = 1024;

  private record Stream(Path file, Connection connection) {}

  private final List<Stream> streams = new ArrayList<>();

  public CopyFiles(PostgresDatabase database, int rows, int files, LongFunction<Event> events) {
    TempFolder folder = TempFolder.create("copy");
    try {
      for (int first = 0; first < files; first++) {
        Path file = folder.resolve("stream" + first);
        write(file, first, files, rows, events);
        streams.add(new Stream(file, database.connect()));
      }
    } catch (IOException | SQLException e) {
      throw new StackException("Could not prepare the COPY streams", e);
    }
  }

  public CompletableFuture<Void> sendTo(String table) {
    return CompletableFuture.allOf(
        streams.stream()
            .map(s -> CompletableFuture.runAsync(() -> send(s, table), r -> new Thread(r).start()))
            .toArray(CompletableFuture<?>[]::new));
  }

  private static void send(Stream stream, String table) {
    try (InputStream in = Files.newInputStream(stream.file())) {
      stream
          .connection()
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY " + table + " FROM STDIN (FORMAT binary)", in, BUFFER_BYTES);
    } catch (IOException | SQLException e) {
      throw new StackException("COPY failed", e);
    }
  }

  private static void write(Path file, int firstId, int step, int rows, LongFunction<Event> events)
      throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    buffer.put("PGCOPY\n\377\r\n\0".getBytes(ISO_8859_1)).putInt(0).putInt(0);
    try (OutputStream out = Files.newOutputStream(file)) {
      for (long id = firstId; id < rows; id += step) {
        putRow(buffer, events.apply(id));
        if (buffer.remaining() < LONGEST_ROW_BYTES) {
          out.write(buffer.array(), 0, buffer.position());
          buffer.clear();
        }
      }
      buffer.putShort((short) -1);
      out.write(buffer.array(), 0, buffer.position());
    }
  }

  private static void putRow(ByteBuffer out, Event event) {
    out.putShort((short) 12);
    out.putInt(8).putLong(event.id());
    out.putInt(4).putInt(event.userId());
    out.putInt(8).putLong((event.createdAt().toEpochMilli() - EPOCH_MILLIS) * 1000);
    putText(out, event.kind());
    putText(out, event.country());
    putText(out, event.page());
    putText(out, event.campaign());
    putAmount(out, event.amount().unscaledValue().intValueExact());
    out.putInt(4).putInt(event.quantity());
    out.putInt(8).putDouble(event.score());
    out.putInt(1).put((byte) (event.mobile() ? 1 : 0));
    out.putInt(8).putLong(event.sessionId());
  }

  private static void putText(ByteBuffer out, @Nullable String text) {
    if (text == null) {
      out.putInt(-1);
    } else {
      byte[] bytes = text.getBytes(UTF_8);
      out.putInt(bytes.length).put(bytes);
    }
  }

  /** Three digits of base 10,000, the first of weight 1, positive and of scale 2. */
  private static void putAmount(ByteBuffer out, int cents) {
    int[] fields = {3, 1, 0, 2, cents / 1_000_000, cents / 100 % 10_000, cents % 100 * 100};
    out.putInt(fields.length * Short.BYTES);
    for (int field : fields) {
      out.putShort((short) field);
    }
  }
}
