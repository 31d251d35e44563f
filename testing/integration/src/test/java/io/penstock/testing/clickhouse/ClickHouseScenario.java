package io.penstock.testing.clickhouse;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.servers.TcpProxy;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;

/** A driven test on a ClickHouse database of its own. */
abstract class ClickHouseScenario extends SinkScenario<ClickHouseFixture> {
  /** Only the request that inserts rows has this in it. */
  static final String DATA_INSERT = "insert_deduplication_token";

  static final String POOL_SECRET = "clickhouse.pool.secret";

  final TcpProxy proxy = new TcpProxy(store.database().host(), store.database().port());

  final HttpBalancer balancer = new HttpBalancer(store.database());

  ClickHouseScenario() {
    this(new ClickHouseFixture());
  }

  ClickHouseScenario(ClickHouseFixture store) {
    super(store);
    sink.set(POOL_SECRET, "secret of the tests");
  }

  @AfterEach
  void closeProxy() {
    proxy.close();
    balancer.close();
  }

  DrivenSink throughProxy(String user) {
    return sink.set(store.database().as(user).at(proxy.host(), proxy.port()).settings());
  }

  DrivenSink throughBalancer(String user) {
    return sink.set(balancer.settingsFor(user));
  }

  DrivenSink directly(String user) {
    return sink.set(store.database().as(user).settings());
  }

  /** Makes exactly this many records the next commit. */
  DrivenSink committingAt(int rows) {
    return sink.set("commit.interval.ms", NEVER).set("commit.rows", rows);
  }

  DrivenSink committingSoon() {
    return sink.set("commit.interval.ms", 10).unset("commit.rows");
  }

  /** The server stores the log's records, and the task dies without hearing of it. */
  void loseTheAnswerAndCrash(int rows) {
    throughProxy("careless");
    CompletableFuture<Void> lost = proxy.dropRepliesAfter(DATA_INSERT);
    TaskDriver task = committingAt(rows).start();
    task.runUntil("the answer is lost", lost::isDone);
    task.abandon();
    directly("careless");
    committingSoon();
  }

  long count(String from) {
    return Long.parseLong(store.values("SELECT count() FROM " + from).get(0));
  }
}
