package io.penstock.benchmarks.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.penstock.benchmarks.Destination;
import io.penstock.benchmarks.MeasuredProcess;
import io.penstock.cli.demo.Event;
import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.testing.servers.ClickHouseDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * A far end that counts an insert's packets and drops them. Queries get the answers that a real
 * server gave the first time.
 */
public final class Drain implements Destination, AutoCloseable {
  private static final int FRAME_HEADER_BYTES = 25;
  private static final int FRAME_CHECKSUM_BYTES = 16;

  /** Of an event in RowBinary: the numbers, a null flag, and the lengths of three texts. */
  private static final int FIXED_BYTES = 53;

  private final ClickHouseDatabase real;
  private final int rows;
  private final long rightRawBytes;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, byte[]> answers = new ConcurrentHashMap<>();
  private final AtomicLong rawBytes = new AtomicLong();
  private final AtomicLong sentBytes = new AtomicLong();

  public Drain(ClickHouseDatabase real, int rows) {
    this.real = real;
    this.rows = rows;
    this.rightRawBytes = LongStream.range(0, rows).map(id -> sizeOf(Event.withId(id))).sum();
    try {
      server = HttpServer.create(Loopback.address(0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  public Destination emptied() {
    rawBytes.set(0);
    sentBytes.set(0);
    return this;
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public long progress() {
    return rawBytes.get();
  }

  @Override
  public long expectedProgress() {
    return rightRawBytes;
  }

  @Override
  public boolean isComplete() {
    return progress() >= rightRawBytes;
  }

  @Override
  public List<String> check() {
    if (progress() != rightRawBytes) {
      throw new StackException(progress() + " bytes of rows came instead of " + rightRawBytes);
    }
    return List.of(
        "%.0f MB sent, ratio %.2f"
            .formatted(sentBytes.get() / 1e6, (double) rightRawBytes / sentBytes.get()));
  }

  @Override
  public Map<MeasuredProcess, Supplier<Duration>> cpuClocks() {
    return Map.of();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (exchange.getRequestURI().getRawQuery().contains("query=INSERT")) {
        drain(exchange.getRequestBody());
        exchange.sendResponseHeaders(200, -1);
        return;
      }
      String query = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      byte[] answer =
          answers.computeIfAbsent(
              query,
              sql ->
                  real.post(
                      (sql.contains(" FORMAT ") ? sql : sql + " FORMAT JSONEachRow")
                          .getBytes(UTF_8)));
      exchange.sendResponseHeaders(200, answer.length);
      exchange.getResponseBody().write(answer);
    }
  }

  /** The first frame has the columns' names and types, and the others have rows. */
  private void drain(InputStream body) throws IOException {
    byte[] header = new byte[FRAME_HEADER_BYTES];
    byte[] bin = new byte[1 << 16];
    for (boolean first = true; body.readNBytes(header, 0, header.length) > 0; first = false) {
      ByteBuffer sizes =
          ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN).position(FRAME_CHECKSUM_BYTES + 1);
      int frameBytes = FRAME_CHECKSUM_BYTES + sizes.getInt();
      for (int left = frameBytes - FRAME_HEADER_BYTES; left > 0; left -= bin.length) {
        body.readNBytes(bin, 0, Math.min(left, bin.length));
      }
      sentBytes.addAndGet(frameBytes);
      rawBytes.addAndGet(first ? 0 : sizes.getInt());
    }
  }

  private static long sizeOf(Event event) {
    String campaign = event.campaign();
    return FIXED_BYTES
        + (long) event.kind().length()
        + event.country().length()
        + event.page().length()
        + (campaign == null ? 0 : 1 + campaign.length());
  }
}
