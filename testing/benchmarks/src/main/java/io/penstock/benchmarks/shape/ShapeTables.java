package io.penstock.benchmarks.shape;

import io.penstock.benchmarks.Destination;
import io.penstock.benchmarks.MeasuredProcess;
import io.penstock.benchmarks.store.PostgresEvents;
import io.penstock.benchmarks.store.PostgresInsert;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.PostgresServer;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** A PostgreSQL table for each topic of a shape, and what they should come to hold. */
public final class ShapeTables implements ShapeStore {
  private final PostgresServer server;
  private final PostgresDatabase database;
  private final Connection observer;
  private final Shape shape;
  private final long goodRows;
  private final BigDecimal rightChecksum;

  /** Loads one table from text, to learn the right checksum. All topics have the same rows. */
  ShapeTables(PostgresServer server, Shape shape, int rowsPerTopic) {
    this.server = server;
    this.shape = shape;
    database = server.newDatabase();
    recreate();
    ShapeRows rows = new ShapeRows(shape);
    try {
      observer = database.connect();
      try (OutputStream copy =
          new PGCopyOutputStream(observer.unwrap(PGConnection.class), "COPY t0 FROM STDIN")) {
        for (long row = 0; row < rowsPerTopic; row++) {
          if (!shape.isFlawed(row)) {
            copy.write(rows.text(row));
          }
        }
      }
    } catch (SQLException | IOException e) {
      throw new StackException("Could not load the reference table", e);
    }
    goodRows = count() * shape.topics();
    rightChecksum = checksum().multiply(BigDecimal.valueOf(shape.topics()));
  }

  PostgresDatabase database() {
    return database;
  }

  public long count() {
    return sumOverTables("count(*)").longValueExact();
  }

  @Override
  public Map<String, String> settings() {
    return database.settings();
  }

  @Override
  public Map<String, String> peerSettings(String sinkClass) {
    Map<String, String> settings = PostgresInsert.tuned(sinkClass, database);
    settings.merge("connection.url", "&stringtype=unspecified", String::concat);
    return settings;
  }

  @Override
  public Destination emptied(String connector) {
    return emptied();
  }

  public Destination emptied() {
    recreate();
    return new Tables();
  }

  private void recreate() {
    String columns = shape.definition(kind -> kind.sql);
    database.execute(
        forEachTable(
            "DROP TABLE IF EXISTS %1$s; CREATE TABLE %1$s (" + columns.replace("%", "%%") + ")",
            "; "),
        "CHECKPOINT");
  }

  private BigDecimal checksum() {
    return sumOverTables("sum(hash_record_extended(t, 0))");
  }

  private BigDecimal sumOverTables(String aggregate) {
    return select(
        "sum(x) FROM ("
            + forEachTable("SELECT " + aggregate + " AS x FROM %s t", " UNION ALL ")
            + ") AS each_table");
  }

  private String forEachTable(String format, String separator) {
    return shape.tables().stream().map(format::formatted).collect(Collectors.joining(separator));
  }

  private BigDecimal select(String what) {
    return PostgresEvents.select(observer, what).get(0);
  }

  private final class Tables implements Destination {
    private final long logAtStart = logPosition();

    @Override
    public long rows() {
      return goodRows;
    }

    @Override
    public long progress() {
      return logPosition() - logAtStart;
    }

    /** The log takes at least this much for each row. */
    @Override
    public long expectedProgress() {
      return 10 * goodRows;
    }

    @Override
    public boolean isComplete() {
      return count() >= goodRows;
    }

    @Override
    public List<String> check() {
      if (count() != goodRows || checksum().compareTo(rightChecksum) != 0) {
        throw new StackException(
            "The " + count() + " rows are not the " + goodRows + " that were sent");
      }
      return List.of();
    }

    @Override
    public Map<MeasuredProcess, Supplier<Duration>> cpuClocks() {
      return PostgresEvents.cpuClocks(server);
    }

    private long logPosition() {
      return select("pg_current_wal_insert_lsn() - '0/0'").longValueExact();
    }
  }
}
