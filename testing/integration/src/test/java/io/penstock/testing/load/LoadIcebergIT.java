package io.penstock.testing.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.iceberg.IcebergFixture;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Loads into Iceberg in a process of its own, which gets signals and has a heap to keep to. */
class LoadIcebergIT extends LoadScenario<IcebergFixture> {
  private static final String HEAP = "-Xmx512m -XX:TieredStopAtLevel=4 -XX:+ExitOnOutOfMemoryError";
  private static final String UPSERT = "--set=insert.mode=upsert";

  LoadIcebergIT() {
    super(IcebergFixture.embedded());
  }

  @BeforeEach
  void create() {
    store.createTable(
        "t", ColumnType.INT64.named("id", ColumnSpec.Rule.KEY), ColumnType.TEXT.named("name"));
  }

  /** The columns that only place a row in its snapshot are no part of the copy. */
  @Test
  void copiesAnIcebergTable() {
    load(file("a.csv", "id,name\n1,a\n")).succeeded();
    store
        .catalog()
        .renameTable(TableIdentifier.of("default", "t"), TableIdentifier.of("default", "u"));

    load("--create", "--from-url=" + store.settings().get("connection.url"), "--from-table=u")
        .succeeded();

    assertThat(store.rows("t")).containsExactly(List.of("1", "a"));
  }

  @Test
  void loadsAFileAgainAfterItsTableWasDropped() {
    Path rows = file("a.csv", "id,name\n1,a\n");
    load(rows).succeeded();
    store.dropTable("t");

    load("--create", rows).succeeded();

    assertThat(store.rows("t")).containsExactly(List.of("1", "a"));
  }

  @Test
  void aSourceInAnotherCatalogIsNotSentTheTargetsToken() throws IOException {
    List<String> logins = new CopyOnWriteArrayList<>();
    HttpServer other =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    other.createContext(
        "/",
        request -> {
          logins.add(String.valueOf(request.getRequestHeaders().getFirst("Authorization")));
          request.sendResponseHeaders(403, -1);
          request.close();
        });
    other.start();
    try {
      load(
              "--set=iceberg.catalog.token=only-for-the-target",
              "--from-url=iceberg:other",
              "--from-table=u",
              "--from-set=iceberg.catalog.type=rest",
              "--from-set=iceberg.catalog.uri=http://127.0.0.1:" + other.getAddress().getPort())
          .endedWith(1);
    } finally {
      other.stop(0);
    }

    assertThat(logins).containsOnly("null");
  }

  @Test
  void aSignalCommitsWhatWasRead() throws IOException {
    load(file("first.csv", "id,name\n0,old\n")).succeeded();
    load(file("second.csv", "id,name\n1,old\n")).succeeded();
    Path pipe = fifo("rows");
    try (ChildProcess load = start("", UPSERT, pipe);
        Writer out = Files.newBufferedWriter(pipe)) {
      // These are more than the pipe and the reader's buffers hold, so the first ones are taken.
      write(out, IntStream.range(0, 100_000), LoadIcebergIT::noise);
      load.signal("TERM");
      load.awaitExit();

      int rows = ids().size();
      assertThat(load.log()).contains("Committed %,d rows".formatted(rows), "stopped");
      assertNames(rows, LoadIcebergIT::noise);
    }
  }

  /** The second process must build the index anew, and changes a row in every part of each file. */
  @Test
  @LongOnly
  void thirtyMillionKeysFitTheHeap() throws IOException {
    int keys = Integer.getInteger("iceberg.keys", 30_000_000);
    // The factor is a prime, so this is every key once, in no useful order.
    IntStream scattered = IntStream.range(0, keys).map(n -> (int) (n * 982_451_653L % keys));
    loadInSmallHeap("all", scattered, id -> "old", UPSERT);
    loadInSmallHeap("some", IntStream.range(0, keys / 30).map(n -> 30 * n), id -> "new", UPSERT);

    assertNames(keys, id -> id % 30 == 0 ? "new" : "old");
  }

  @Test
  @LongOnly
  void aThousandOpenPartitionsFitTheHeapAndGetOneFileEach() throws IOException {
    int rows = 4_000_000;
    store.table("t").updateSpec().addField(Expressions.bucket("id", 1000)).commit();

    loadInSmallHeap(
        "all", IntStream.range(0, rows), LoadIcebergIT::noise, "--set=commit.interval.ms=3600000");

    assertThat(store.files("t")).hasSize(1000);
    assertNames(rows, LoadIcebergIT::noise);
  }

  private void loadInSmallHeap(String name, IntStream ids, IntFunction<String> names, String flag)
      throws IOException {
    Path pipe = fifo(name);
    try (ChildProcess load = start(HEAP, flag, pipe)) {
      try (Writer out = Files.newBufferedWriter(pipe)) {
        write(out, ids, names);
      } catch (IOException brokenPipe) {
        load.checkAlive();
        throw brokenPipe;
      }
      load.awaitSuccess();
    }
  }

  /** The table has each id below the count once, and no other. */
  private void assertNames(int count, IntFunction<String> names) {
    BitSet seen = new BitSet();
    store.scan(
        "t",
        row -> {
          int id = Integer.parseInt(row.get(0));
          if (seen.get(id) || !row.get(1).equals(names.apply(id))) {
            throw new AssertionError("A repeated or wrong row: " + row);
          }
          seen.set(id);
        });
    assertThat(seen.cardinality()).isEqualTo(count).isEqualTo(seen.length());
  }

  private static void write(Writer out, IntStream ids, IntFunction<String> names)
      throws IOException {
    out.write("id,name\n");
    for (int id : (Iterable<Integer>) ids::iterator) {
      out.write(id + "," + names.apply(id) + "\n");
    }
    out.flush();
  }

  /** About 150 bytes that compress badly. */
  private static String noise(int id) {
    StringBuilder text = new StringBuilder();
    new SplittableRandom(id).longs(9).forEach(bits -> text.append(Long.toHexString(bits)));
    return text.toString();
  }
}
