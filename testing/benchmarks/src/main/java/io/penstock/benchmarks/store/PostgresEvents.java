package io.penstock.benchmarks.store;

import static java.util.stream.Collectors.joining;

import io.penstock.benchmarks.Destination;
import io.penstock.benchmarks.MeasuredProcess;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.cli.demo.Event;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.PostgresServer;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** A durable PostgreSQL server with a table of events, and what that table should come to hold. */
public final class PostgresEvents {
  public static final String TABLE = "events";

  /** Durability stays on. Checkpoints and vacuums are kept out of the timed loads. */
  public static final List<String> SETTINGS =
      List.of(
          "shared_buffers=1GB",
          "min_wal_size=2GB",
          "max_wal_size=8GB",
          "checkpoint_timeout=1h",
          "autovacuum=off");

  private static final String ROW_COUNT = "the number of rows";
  private static final String MILLISECONDS = "created_at";

  private record Checksum(String of, String term) {}

  /** Each hash is seeded with the row's id, so that a value in the wrong row shows too. */
  private static final List<Checksum> CHECKSUMS =
      List.of(
          new Checksum(ROW_COUNT, "1"),
          new Checksum("id", "hashint8extended(id, 0)"),
          new Checksum("user_id", "hashint4extended(user_id, id)"),
          new Checksum(MILLISECONDS, "timestamp_hash_extended(created_at, id)"),
          new Checksum(
              "the seconds of created_at",
              "timestamp_hash_extended(date_bin('1 s', created_at, '2000-01-01'), id)"),
          new Checksum("kind", "hashtextextended(kind, id)"),
          new Checksum("country", "hashtextextended(country, id)"),
          new Checksum("page", "hashtextextended(page, id)"),
          new Checksum("campaign", "hashtextextended(campaign, id)"),
          new Checksum("amount", "hash_numeric_extended(amount, id)"),
          new Checksum("quantity", "hashint4extended(quantity, id)"),
          new Checksum("score", "hashfloat8extended(score, id)"),
          new Checksum("mobile", "hashint4extended(mobile::int, id)"),
          new Checksum("session_id", "hashint8extended(session_id, id)"));

  private final PostgresServer server = PostgresServer.start(SETTINGS);
  private final PostgresDatabase database = server.newDatabase();
  private final Connection observer;
  private final int rows;
  private final String columns;
  private final CopyFiles copyFiles;
  private final long rightSize;
  private final List<BigDecimal> rightChecksums;

  public PostgresEvents(int rows) {
    this(rows, Event::withId, Event.COLUMNS);
  }

  /** Loads the ready files once, to learn the right size and checksums. */
  public PostgresEvents(int rows, LongFunction<Event> events, String columns) {
    this.columns = columns;
    System.out.println("  loading the reference table");
    try {
      this.observer = database.connect();
    } catch (SQLException e) {
      throw new StackException("Could not connect to PostgreSQL", e);
    }
    this.rows = rows;
    this.copyFiles = new CopyFiles(database, rows, Stage.TASKS, events);
    recreateTable();
    copyFiles.sendTo(TABLE).join();
    this.rightSize = size();
    this.rightChecksums = checksums();
  }

  public static Map<MeasuredProcess, Supplier<Duration>> cpuClocks(PostgresServer server) {
    return server.cpuTime().isEmpty()
        ? Map.of()
        : Map.of(MeasuredProcess.DATABASE, () -> server.cpuTime().orElseThrow());
  }

  public PostgresDatabase database() {
    return database;
  }

  public CopyFiles copyFiles() {
    return copyFiles;
  }

  /** An empty table that is to get each event {@code copies} times. */
  public Destination emptyTable(int copies, Scenario.Role loader) {
    recreateTable();
    return new Table(copies, loader);
  }

  private void recreateTable() {
    database.execute(
        "DROP TABLE IF EXISTS " + TABLE,
        "CREATE TABLE " + TABLE + " (" + columns + ")",
        "CHECKPOINT");
  }

  private long size() {
    return select("pg_relation_size('" + TABLE + "')").get(0).longValueExact();
  }

  private List<BigDecimal> checksums() {
    String sums = CHECKSUMS.stream().map(c -> "sum(" + c.term() + ")").collect(joining(", "));
    return select(sums + " FROM " + TABLE);
  }

  private List<BigDecimal> select(String what) {
    return select(observer, what);
  }

  public static List<BigDecimal> select(Connection observer, String what) {
    try (Statement statement = observer.createStatement();
        ResultSet row = statement.executeQuery("SELECT " + what)) {
      row.next();
      List<BigDecimal> values = new ArrayList<>();
      for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
        values.add(Objects.requireNonNullElse(row.getBigDecimal(i), BigDecimal.ZERO));
      }
      return values;
    } catch (SQLException e) {
      throw new StackException("Could not select " + what, e);
    }
  }

  private final class Table implements Destination {
    private final int copies;
    private final Scenario.Role loader;

    Table(int copies, Scenario.Role loader) {
      this.copies = copies;
      this.loader = loader;
    }

    @Override
    public long rows() {
      return (long) rows * copies;
    }

    @Override
    public long progress() {
      return size();
    }

    @Override
    public long expectedProgress() {
      return rightSize * copies;
    }

    @Override
    public boolean isComplete() {
      return select("count(*) FROM " + TABLE).get(0).longValueExact() >= rows();
    }

    @Override
    public List<String> check() {
      List<BigDecimal> found = checksums();
      Set<String> wrong = new TreeSet<>();
      for (int i = 0; i < found.size(); i++) {
        BigDecimal right = rightChecksums.get(i).multiply(BigDecimal.valueOf(copies));
        if (found.get(i).compareTo(right) != 0) {
          wrong.add(CHECKSUMS.get(i).of());
        }
      }
      if (wrong.isEmpty()) {
        return List.of();
      } else if (loader == Scenario.Role.PEER && wrong.equals(Set.of(MILLISECONDS))) {
        return List.of("lost the milliseconds of created_at");
      } else if (wrong.contains(ROW_COUNT)) {
        throw new StackException("The table has " + found.get(0) + " rows instead of " + rows());
      }
      throw new StackException("The table has wrong values in " + String.join(", ", wrong));
    }

    @Override
    public Map<MeasuredProcess, Supplier<Duration>> cpuClocks() {
      return PostgresEvents.cpuClocks(server);
    }
  }
}
