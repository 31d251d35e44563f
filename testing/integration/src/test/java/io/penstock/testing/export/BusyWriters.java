package io.penstock.testing.export;

import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.servers.PostgresDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Inserts default rows into {@code t} in transactions that write late, commit late or roll back.
 */
public final class BusyWriters implements AutoCloseable {
  private static final int WRITERS = 4;

  private final List<CompletableFuture<Void>> writers;
  private volatile boolean finished;

  /** The sessions are in that time zone. */
  public BusyWriters(PostgresDatabase database, String zone) {
    writers =
        IntStream.range(0, WRITERS)
            .mapToObj(n -> DrivenSink.inBackground(() -> write(database, zone, n)))
            .toList();
  }

  /** Returns once the last transaction has ended. */
  @Override
  public void close() {
    finished = true;
    writers.forEach(CompletableFuture::join);
  }

  private void write(PostgresDatabase database, String zone, int writer) {
    Random random = new Random(writer);
    int longestPause = 10 + 120 * writer;
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("SET TIME ZONE '" + zone + "'");
      while (!finished) {
        statement.execute("BEGIN");
        for (int rows = random.nextInt(1, 3); rows > 0; rows--) {
          Wait.sleep(Duration.ofMillis(random.nextInt(longestPause)));
          statement.execute("INSERT INTO t DEFAULT VALUES");
        }
        Wait.sleep(Duration.ofMillis(random.nextInt(longestPause)));
        statement.execute(random.nextInt(8) == 0 ? "ROLLBACK" : "COMMIT");
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
