package io.penstock.benchmarks.store;

import static java.util.stream.Collectors.joining;

import io.penstock.benchmarks.Destination;
import io.penstock.benchmarks.Stage;
import io.penstock.cli.demo.Event;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.testing.servers.MariaDbDatabase;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** A MariaDB table of events, and what it should come to hold. */
final class MariaDbEvents {
  static final String TABLE = "events";

  private static final String COLUMNS =
      Event.COLUMNS.replace(" timestamp ", " datetime(3) ").replace(" text", " varchar(100)");

  /** Each row's hash covers all its values, so that a value in the wrong row shows too. */
  private static final String CHECKSUM =
      "SELECT CONCAT(count(*), ' rows of checksum ', SUM(CRC32(CONCAT_WS('|', id, user_id, created_at, kind, country, page,"
          + " campaign, amount, quantity, score, mobile, session_id)))) FROM "
          + TABLE;

  private final MariaDbHost host = new MariaDbHost();
  private final MariaDbDatabase database = host.database();
  private final List<Path> files = new ArrayList<>();

  private final int rows;
  private final String rightChecksum;

  /** Loads the ready files once, to learn the right checksum. */
  MariaDbEvents(int rows) {
    System.out.println("  loading the reference table");
    this.rows = rows;
    TempFolder folder = TempFolder.create("load");
    try {

      for (int first = 0; first < Stage.TASKS; first++) {
        files.add(write(folder.resolve("stream" + first), first, rows));
      }
    } catch (IOException e) {
      throw new StackException("Could not prepare the files for LOAD DATA", e);
    }
    emptyTable();
    sendFiles().join();
    this.rightChecksum = host.select(CHECKSUM);
  }

  MariaDbHost host() {
    return host;
  }

  /** Sends each file on a connection of its own. */
  CompletableFuture<Void> sendFiles() {
    return CompletableFuture.allOf(
        files.stream()
            .map(
                file ->
                    CompletableFuture.runAsync(() -> send(file), work -> new Thread(work).start()))
            .toArray(CompletableFuture<?>[]::new));
  }

  Destination emptyTable() {
    return host.emptied(List.of(TABLE), COLUMNS, rows, this::check);
  }

  private void check() {
    String found = host.select(CHECKSUM);
    if (!found.equals(rightChecksum)) {
      throw new StackException("The table has " + found + " instead of " + rightChecksum);
    }
  }

  private void send(Path file) {
    try (Connection connection = database.connect("&allowLocalInfile=true");
        Statement statement = connection.createStatement()) {
      statement.execute("LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE " + TABLE);
    } catch (SQLException e) {
      throw new StackException("LOAD DATA failed", e);
    }
  }

  /** It shares no code with Penstock's encoding, which is checked against it. */
  private static Path write(Path file, int firstId, int rows) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      for (long id = firstId; id < rows; id += Stage.TASKS) {
        Event event = Event.withId(id);
        List<Object> fields =
            List.of(
                event.id(),
                event.userId(),
                event.createdAt().toString().replace("Z", ""),
                event.kind(),
                event.country(),
                event.page(),
                Objects.requireNonNullElse(event.campaign(), "\\N"),
                event.amount(),
                event.quantity(),
                event.score(),
                event.mobile() ? 1 : 0,
                event.sessionId());
        out.write(fields.stream().map(Object::toString).collect(joining("\t", "", "\n")));
      }
    }
    return file;
  }
}
