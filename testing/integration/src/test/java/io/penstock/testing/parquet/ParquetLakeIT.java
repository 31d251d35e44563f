package io.penstock.testing.parquet;

import static io.penstock.testing.fixture.Spelling.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.PacketEncoder;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.Transaction;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.storage.filesystem.Entry;
import io.penstock.storage.filesystem.StagedFile;
import io.penstock.storage.filesystem.Storage;
import io.penstock.storage.filesystem.StorageFailure;
import io.penstock.testing.driver.Await;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.mariadb.MariaDbFixture;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.HdfsCluster;
import io.penstock.testing.servers.Lake;
import io.penstock.testing.servers.S3Server;
import io.penstock.testing.servers.TcpProxy;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The store among other programs, and when its storage or settings are at fault. */
class ParquetLakeIT extends ParquetScenario {
  private static final String STAGING = "_penstock_offsets/sink/staging";

  @ParameterizedTest
  @CsvSource({
    "insert.mode,upsert,insert.mode",
    "insert.mode,update,insert.mode",
    "insert.mode,ignore,insert.mode",
    "insert.mode,delete,insert.mode",
    "delete.enabled,true,delete.enabled",
    "truncate.enabled,true,truncate.enabled",
    "cdc.format,debezium,insert.mode"
  })
  void refusesToChangeRows(String key, String value, String blamed) {
    assertThat(sink.set(key, value).validate().get(blamed)).contains("can only add rows");
  }

  @ParameterizedTest
  @CsvSource({
    "commit.sql,SELECT 1,commit.sql",
    "compression.codec,brotli,compression.codec",
    "connection.url,file:relative,connection.url",
    "connection.url,s3://key:secret@bucket/lake,connection.url",
    "parquet.sql,SELECT 1,parquet.sql.url",
    "parquet.partitions,a,parquet.partitions",
    "scratch.dir,/no/such/folder,scratch.dir"
  })
  void putsEachErrorOnItsKey(String key, String value, String blamed) {
    assertThat(sink.set(key, value).validate()).containsOnlyKeys(blamed);
  }

  @Test
  void namesAMissingBucket() {
    sink.set(Lake.Kind.S3.newLake().settings()).set("connection.url", "s3://no-such-bucket/lake");

    assertThat(sink.validate().get("connection.url")).contains("NoSuchBucket");
  }

  @Test
  void addsToATableThatAnotherProgramWrote() {
    store.execute(
        "COPY (SELECT 1.5::DECIMAL(4,1) v, 'a' k) TO '"
            + store.localPath("t")
            + "' (FORMAT parquet, PARTITION_BY k)");
    produce("{'v':2,'k':'b'}");

    sink.set("auto.create", false).load();

    assertThat(select("SELECT v, k FROM %s"))
        .containsExactlyInAnyOrder(row("1.5", "a"), row("2.0", "b"));
  }

  @Test
  void leavesADeltaTableAlone() throws IOException {
    Files.createDirectories(store.localPath("t/_delta_log"));
    produceNumbers(T0, 0, 1);

    assertThat(sink.loadUntilFailure()).contains("_delta_log");
  }

  @Test
  void stopsAtAManifestOfALaterVersion() throws IOException {
    store
        .storage()
        .putIfAbsent("_penstock_offsets/sink/manifests/1.json", "{\"version\":2}".getBytes(UTF_8));
    produceNumbers(T0, 0, 1);

    assertThat(sink.loadUntilFailure()).contains("format version 2");
  }

  @Test
  void registersEachPublishedPartitionWithItsValuesAsText() {
    try (PostgresFixture catalog = new PostgresFixture()) {
      catalog.execute(
          "CREATE TABLE t (k text, location text)",
          "CREATE TABLE refreshed (name text)",
          "INSERT INTO t VALUES ('a'), ('it''s \\'), ('c')");
      produce("{'n':0,'k':'a'}", "{'n':1,'k':'a'}");
      produceVerbatim("{\"n\":2,\"k\":\"it's \\\\\"}");

      runOn(
          catalog,
          "UPDATE ${table} SET location = ${location} WHERE ${partition}; INSERT INTO refreshed VALUES (${table.name} || ';');");
      sink.set("parquet.partition.by", "k");
      loadAtOnce(3);

      String table = store.lake().url() + "/t";
      assertThat(catalog.rows("t"))
          .containsExactlyInAnyOrder(
              row("a", table + "/k=a"), row("it's \\", table + "/k=it%27s %5C"), row("c", null));
      assertThat(catalog.rows("refreshed")).containsExactly(row("t;"));
    }
  }

  @Test
  void quotesForAnEngineThatEscapesWithBackslashes() {
    try (MariaDbFixture catalog = new MariaDbFixture()) {
      catalog.execute("CREATE TABLE t (k text)");
      produceVerbatim("{\"n\":0,\"k\":\"\\\\' -- \"}");

      runOn(catalog, "SET sql_mode = ''; INSERT INTO ${table} SET ${partition}");
      sink.set("parquet.partition.by", "k").load();

      assertThat(catalog.rows("t")).containsExactly(row("\\' -- "));
    }
  }

  @Test
  void runsFailedSqlAgainWithoutRepeatingItsRows() {
    try (PostgresFixture catalog = new PostgresFixture()) {
      produceNumbers(T0, 0, 1);
      runOn(catalog, "INSERT INTO refreshed VALUES (${table.name})");
      assertThat(sink.loadUntilFailure()).contains("parquet.sql failed", "refreshed");

      catalog.execute("CREATE TABLE refreshed (name text)");
      sink.load();

      assertNumbers(0, 1);
      assertThat(catalog.rows("refreshed")).containsExactly(row("t"));
      assertThat(store.list(STAGING)).isEmpty();
    }
  }

  @Test
  void saysSoIfACommittedFileIsLostBeforeItIsPublished() {

    Runnable loseThem =
        () ->
            store.list("_penstock_offsets/o7/staging").stream()
                .filter(file -> file.name().endsWith(".staged"))
                .forEach(file -> StorageFailure.running(() -> store.storage().delete(file.path())));

    Map<String, String> impatient = new HashMap<>(store.settings());
    impatient.put("connection.timeout.ms", "1000");

    assertThatThrownBy(
            new SteppedWriter(impatient, SteppedWriter.FIRST_PUBLISH, false, loseThem)::write)
        .isInstanceOf(FatalException.class)
        .hasMessageContaining("neither staged nor in its table");
  }

  @Test
  void refusesAStorageThatCannotPutIfAbsent() {
    Map<String, String> settings = SteppedWriter.settingsOf(store.settings(), 0);
    UnaryOperator<Storage> careless =
        real ->
            (Storage)
                Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Storage.class},
                    (proxy, method, arguments) -> {
                      Object result = method.invoke(real, arguments);
                      return method.getName().equals("putIfAbsent") ? true : result;
                    });

    try (Store opened = SteppedWriter.open(settings, careless)) {
      assertThatThrownBy(() -> opened.offsets().claim(List.of(new SourceId("t", 0))))
          .hasMessageContaining("ignores If-None-Match");
    }
  }

  @Test
  void withoutPositionsOnlyAgeShowsThatAStagedFileIsAbandoned() throws IOException {
    String staging = "_penstock_offsets/_at_least_once/staging";
    store.storage().putIfAbsent(staging + "/old", new byte[1]);
    store.storage().putIfAbsent(staging + "/new", new byte[1]);
    Files.setLastModifiedTime(
        store.localPath(staging + "/old"), FileTime.from(Instant.now().minus(Duration.ofDays(2))));
    produceNumbers(T0, 0, 1);

    sink.set("delivery.guarantee", "at_least_once").load();

    assertThat(store.list(staging)).extracting(Entry::name).containsExactly("new");
  }

  @Test
  void ridesOutCutConnectionsToS3() {
    try (ParquetFixture lake = new ParquetFixture(Lake.Kind.S3);
        TcpProxy proxy = new TcpProxy(Loopback.HOST, S3Server.shared().port())) {
      produceNumbers(T0, 0, 10);
      TaskDriver task =
          sink.set(lake.settings())
              .set("s3.endpoint", "http://" + Loopback.HOST + ":" + proxy.port())
              .start()
              .drain();
      produceNumbers(T0, 10, 20);

      proxy.cutAndRefuse();
      Await.stays(() -> task.poll(10));
      proxy.heal();
      task.drain().stop();

      assertThat(lake.rows("t")).hasSize(20).doesNotHaveDuplicates();
    }
  }

  @Test
  void failsOverToTheSecondNameNodeOfTheUsersSettings(@TempDir Path folder) throws IOException {
    Map<String, String> site =
        Map.of(
            "dfs.nameservices", "lakes",
            "dfs.ha.namenodes.lakes", "down,up",
            "dfs.namenode.rpc-address.lakes.down", Loopback.HOST + ":" + Loopback.freePort(),
            "dfs.namenode.rpc-address.lakes.up", Loopback.HOST + ":" + HdfsCluster.shared().port(),
            "dfs.client.failover.random.order", "false",
            "dfs.client.failover.proxy.provider.lakes",
                "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
    Files.writeString(
        folder.resolve("hdfs-site.xml"),
        site.entrySet().stream()
            .map(
                entry ->
                    "<property><name>%s</name><value>%s</value></property>"
                        .formatted(entry.getKey(), entry.getValue()))
            .collect(Collectors.joining("", "<configuration>", "</configuration>")));
    produceNumbers(T0, 0, 1);

    try (ParquetFixture lake = new ParquetFixture(Lake.Kind.HDFS)) {
      sink.set(lake.settings())
          .set("connection.url", "hdfs://lakes" + URI.create(lake.lake().url()).getPath())
          .set("hdfs.conf.dir", folder)
          .load();

      assertThat(lake.rows("t")).containsExactly(row(0));
    }
  }

  private void runOn(StoreFixture catalog, String sql) {
    sink.set("parquet.sql", sql);
    for (String key : List.of("url", "user", "password")) {
      sink.set("parquet.sql." + key, catalog.settings().get("connection." + key));
    }
  }

  @Test
  void letsGoOfEveryOpenFileThoughTheStorageIsDown() {
    List<String> abandoned = new ArrayList<>();
    UnaryOperator<Storage> failing =
        real ->
            (Storage)
                Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Storage.class},
                    (proxy, method, arguments) ->
                        method.getName().equals("stage")
                            ? new Unreachable((String) arguments[1], abandoned)
                            : method.invoke(real, arguments));
    TableName name = new TableName(null, "t");
    try (Store opened =
        SteppedWriter.open(SteppedWriter.settingsOf(store.settings(), 0), failing)) {

      opened.create(
          name,
          List.of(new Field("s", DataType.TEXT, true), new Field("p", DataType.INT64, true)),
          List.of());
      PacketEncoder encoder = opened.describe(name).layout(List.of(0, 1)).newPacket(2);
      Value[] row = {new Value(), new Value()};
      for (int partition = 0; partition < 2; partition++) {
        row[0].setText("x".repeat(1 << 20));
        row[1].setLong(partition);
        encoder.add(row);
        encoder.mark();
      }
      Transaction transaction = opened.begin(List.of());
      transaction.send(encoder.finish());
      transaction.settle();
      transaction.settle();
    }

    assertThat(abandoned).hasSize(2).doesNotHaveDuplicates();
  }

  private record Unreachable(String target, List<String> abandoned) implements StagedFile {
    @Override
    public OutputStream stream() {
      return OutputStream.nullOutputStream();
    }

    @Override
    public List<String> finish() throws IOException {
      throw new IOException("down");
    }

    @Override
    public void abandon() throws IOException {
      abandoned.add(target);
      throw new IOException("down");
    }
  }
}
