package io.penstock.stores.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreContext;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.Transaction;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.stores.sql.SqlConnection;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DuckDbStoreTest {
  private static final SourceId SOURCE = new SourceId("events", 0);

  @TempDir Path folder;
  private DuckDbFile db;

  @BeforeEach
  void open() {
    db = new DuckDbFile(folder);
  }

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void fillsDefaultsAndGeneratedColumnsRowByRow() {
    db.execute(
        "CREATE SEQUENCE s; CREATE TABLE t (id int DEFAULT 9, q int DEFAULT nextval('s'), d AS (q * 2))");
    db.load(db.packet("1"), db.packet(List.of(List.of("2", "8"))));
    db.load(db.packet(List.of(List.of())));
    assertThat(db.query("SELECT concat_ws(',', id, q, d) FROM t ORDER BY id"))
        .containsExactly("1,1,2", "2,8,16", "9,2,4");
  }

  @ParameterizedTest
  @CsvSource({
    "id int PRIMARY KEY, 1, id",
    "id int NOT NULL, , id",
    "id int CHECK (id > 0), -1, id",
    "'id int PRIMARY KEY, n int DEFAULT 1', 1, id",
    "id bit, 2, "
  })
  void aRefusedSpanLeavesNothingAndSpoilsNothing(String columns, String bad, String blamed) {
    db.execute("CREATE TABLE t (" + columns + ")");
    Packet packet = db.packet("1", bad);
    Transaction transaction = db.store.begin(List.of());
    transaction.send(packet);
    assertThatThrownBy(transaction::settle)
        .isInstanceOfSatisfying(
            BadRowException.class, e -> assertThat(e.column()).isEqualTo(blamed));
    transaction.discard();
    db.load(db.packet("1"));
    assertThat(db.query("SELECT id::varchar FROM t")).containsExactly("1");
  }

  @Test
  void anEmptyTransactionCanBeDiscardedOrCommitted() {
    db.execute("CREATE TABLE t (id int)");
    db.store.begin(List.of()).discard();
    db.load();
    db.load(db.packet("1"));
    assertThat(db.query("SELECT id FROM t")).containsExactly("1");
  }

  @Test
  void closingDropsRowsThatAreStillInTheAppender() {
    db.execute("CREATE TABLE t (id int)");
    try (Store other = db.open()) {
      other.begin(List.of()).send(db.packet("1"));
    }
    assertThat(db.query("SELECT id FROM t")).isEmpty();
  }

  @Test
  void refusesRowsEncodedForAnotherScale() {
    db.execute("CREATE TABLE t (p decimal(18,2))");
    Packet stale = db.packet("5.25");
    db.execute("ALTER TABLE t ALTER p TYPE decimal(18,4)");
    assertThatThrownBy(() -> db.load(stale))
        .isInstanceOf(BadRowException.class)
        .hasMessageContaining("changed");
    assertThat(db.query("SELECT p FROM t")).isEmpty();
  }

  @Test
  void aTableAlteredDuringASpanFailsTheTransaction() {
    db.execute("CREATE TABLE t (p decimal(18,2))");
    Packet packet = db.packet("5.25");
    Transaction transaction = db.store.begin(List.of());
    transaction.send(packet);
    db.execute("ALTER TABLE t ALTER p TYPE decimal(18,4)");
    assertThatThrownBy(
            () -> {
              transaction.settle();
              transaction.commit(List.of());
            })
        .isInstanceOf(OutageException.class);
    assertThat(db.query("SELECT p FROM t")).isEmpty();
  }

  @Test
  void aKeyThatCollidesOnlyAtCommitIsAnOutage() {
    db.execute("CREATE TABLE t (id int PRIMARY KEY)");
    try (Store other = db.open()) {
      Transaction slow = other.begin(List.of());
      slow.send(db.packet("1"));
      slow.settle();
      db.load(db.packet("1"));
      assertThatThrownBy(() -> slow.commit(List.of())).isInstanceOf(OutageException.class);
    }
  }

  @Test
  void aClaimFencesAWriterWhoseSnapshotIsOlder() {
    db.execute("CREATE TABLE t (id int)");
    try (Store zombie = db.open()) {
      Claim old = zombie.offsets().claim(List.of(SOURCE)).get(0);
      Transaction transaction = zombie.begin(List.of(old));
      transaction.send(db.packet("1"));
      transaction.settle();
      db.store.offsets().claim(List.of(SOURCE));
      Claim moved = new Claim(SOURCE, old.epoch(), new SourcePosition(1, null), Set.of());
      assertThatThrownBy(() -> transaction.commit(List.of(new OffsetAdvance(old, moved))))
          .isInstanceOf(OutageException.class);
    }
    assertThat(db.query("SELECT id FROM t")).isEmpty();
  }

  @Test
  void tasksRaceOnDdlWithoutFailing() {
    TableName name = new TableName(null, "t");
    IntStream.range(0, 8)
        .mapToObj(
            partition ->
                CompletableFuture.runAsync(
                    () -> {
                      try (Store store = db.open()) {
                        store.offsets().claim(List.of(new SourceId("events", partition)));
                        store.create(
                            name, List.of(new Field("a", DataType.INT32, true)), List.of());
                        store.addColumns(name, List.of(new Field("b", DataType.TEXT, true)));
                      }
                    },
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(db.store.describe(name).columns()).map(Column::name).containsExactly("a", "b");
    assertThat(db.query("SELECT count(*) FROM penstock_offsets")).containsExactly("8");
  }

  @Test
  void refusesANameThatDiffersOnlyByAsciiCase() {
    db.execute("CREATE TABLE orders (id int); CREATE TABLE \"é\" (id int)");
    assertThatThrownBy(() -> db.store.describe(new TableName(null, "Orders")))
        .isInstanceOf(FatalException.class)
        .hasMessageContaining("topic.table.map");
    assertThat(db.store.describe(new TableName(null, "É"))).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ":memory:", ":memory:named", "memory:", ";threads=1"})
  void refusesADatabaseInMemory(String rest) {
    assertThatThrownBy(
            () ->
                new DuckDbProvider()
                    .open(StoreContext.of(DuckDbFile.settings("jdbc:duckdb:" + rest, "UTC"))))
        .isInstanceOf(FatalException.class)
        .hasMessageContaining("in-memory");
  }

  @ParameterizedTest
  @CsvSource({"Asia/Tokyo, 09:00", "+05:30, 05:30", "-03:00, 21:00", "Z, 00:00"})
  void sessionsUseTheConfiguredZone(String zone, String clock) {
    try (SqlConnection sql =
        DuckDbConnections.open("jdbc:duckdb:" + folder.resolve("test.duckdb"), ZoneId.of(zone))) {
      assertThat(sql.query("SELECT strftime(to_timestamp(0), '%H:%M')", row -> row.getString(1)))
          .containsExactly(clock);
    }
  }

  @Test
  void neverInstallsExtensions() {
    assertThat(db.query("SELECT current_setting('autoinstall_known_extensions')"))
        .containsExactly("false");
  }

  @Test
  void anotherProcessCanLockTheFileOnlyOnceTheLastStoreCloses() throws Exception {
    db.close();
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Process holder =
        new ProcessBuilder(
                java.toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Holder.class.getName(),
                folder.resolve("test.duckdb").toString())
            .start();
    try {
      assertThat(holder.inputReader().readLine()).isEqualTo("true");
      assertThatThrownBy(db::open)
          .isInstanceOf(FatalException.class)
          .hasMessageContaining("single writer");
    } finally {
      holder.destroy();
      holder.waitFor();
    }
  }

  /** Takes the file's lock, as a second DuckDB would, and says whether it could. */
  static final class Holder {
    public static void main(String[] arguments) throws IOException {
      try (FileChannel file = FileChannel.open(Path.of(arguments[0]), StandardOpenOption.WRITE)) {
        System.out.println(file.tryLock() != null);
        System.in.readAllBytes();
      }
    }
  }
}
