package io.penstock.benchmarks.export;

import io.penstock.benchmarks.Measurement;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.store.PostgresEvents;
import io.penstock.cli.demo.cluster.StackException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** One binary {@code COPY TO} stream whose rows are counted and dropped. */
record CopyToTrial(SourceTable source) implements Scenario.Trial {
  @Override
  public String contender() {
    return "one binary COPY TO stream, without Kafka";
  }

  @Override
  public Measurement run() {
    try (Connection connection = source.database().connect()) {
      CopyOut copy =
          connection
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyOut("COPY " + PostgresEvents.TABLE + " TO STDOUT (FORMAT binary)");
      long start = System.nanoTime();
      long messages = 0;
      while (copy.readFromCopy() != null) {
        messages++;
      }
      double seconds = (System.nanoTime() - start) / 1e9;
      // The trailer is a message too.
      if (messages - 1 != source.rows()) {
        throw new StackException(
            "COPY gave " + (messages - 1) + " rows instead of " + source.rows());
      }
      return new Measurement(source.rows() / seconds, Map.of(), List.of());
    } catch (SQLException e) {
      throw new StackException("COPY failed", e);
    }
  }
}
