package io.penstock.testing.parquet;

import io.penstock.cli.demo.cluster.Wait;
import io.penstock.engine.job.LoadJob;
import io.penstock.spi.config.Settings;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.PacketEncoder;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreContext;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.Transaction;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.storage.filesystem.StagedFile;
import io.penstock.storage.filesystem.Storage;
import io.penstock.stores.parquet.ParquetProvider;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;

/**
 * Claims {@code t-0} and commits the numbers 0 to 3 to two partitions, but stops before its n-th
 * call of the storage that changes something or, with {@code everyCall}, before its n-th call of
 * any.
 */
final class SteppedWriter {
  static final int ROWS = 4;

  /** Before it, two files are staged and finished, and their list and the manifest put. */
  static final int FIRST_PUBLISH = 7;

  private static final Set<String> CHANGES =
      Set.of("putIfAbsent", "delete", "stage", "finish", "publish", "discard");

  private final Map<String, String> settings;
  private final boolean everyCall;
  private final int stop;
  private final Runnable stopping;
  private int calls;
  private boolean counting;
  private Answer answer = result -> result;

  /** What the writer hears of the call at which it stopped, which has been carried out. */
  interface Answer {
    Object to(Object result) throws IOException;
  }

  SteppedWriter(Map<String, String> lake, int stop, boolean everyCall, Runnable stopping) {
    this.settings = settingsOf(lake, stop);
    this.stop = stop;
    this.everyCall = everyCall;
    this.stopping = stopping;
  }

  /** Stops a writer at each step, each in its own table, and then waits to be killed. */
  public static void main(String[] arguments) throws InterruptedException {
    Map<String, String> lake =
        Stream.of(arguments)
            .skip(1)
            .collect(
                Collectors.toMap(pair -> pair.split("=", 2)[0], pair -> pair.split("=", 2)[1]));
    int steps = Integer.parseInt(arguments[0]);
    CountDownLatch stopped = new CountDownLatch(steps);
    Runnable forEver =
        () -> {
          stopped.countDown();
          Wait.sleep(Duration.ofHours(1));
        };
    for (int step = 1; step <= steps; step++) {
      Thread writer = new Thread(new SteppedWriter(lake, step, false, forEver)::write);
      writer.setUncaughtExceptionHandler(
          (thread, e) -> {
            System.out.println(e);
            System.exit(1);
          });
      writer.start();
    }
    stopped.await();
    System.out.println("all have stopped");
  }

  static Map<String, String> settingsOf(Map<String, String> lake, int step) {
    Map<String, String> settings = new HashMap<>(lake);
    settings.putAll(
        Map.of(
            "offsets.name",
            "o" + step,
            "table.name.format",
            "t" + step,
            "parquet.partition.by",
            "p"));
    return settings;
  }

  static Store open(Map<String, String> settings, UnaryOperator<Storage> wrapping) {
    ConfigDef definition = new ConfigDef();
    LoadJob.define(definition);
    StoreContext context = StoreContext.of(new Settings(definition, settings));
    return new ParquetProvider().open(context.supervised(() -> {}, () -> 64 << 20), wrapping);
  }

  SteppedWriter hearing(Answer heard) {
    answer = heard;
    return this;
  }

  /** Only claims, and so recovers. Returns how many steps there were. */
  int claim() {
    try (Store store = open(settings, storage -> stepped(Storage.class, storage))) {
      counting = true;
      store.offsets().claim(List.of(new SourceId("t", 0)));
      return calls;
    }
  }

  /** The same writer for the table and offsets of another number. */
  SteppedWriter on(int table) {
    settings.putAll(settingsOf(settings, table));
    return this;
  }

  /** Returns how many steps there were. */
  int write() {
    try (Store store = open(settings, storage -> stepped(Storage.class, storage))) {
      TableName name = new TableName(null, settings.get("table.name.format"));
      store.create(
          name,
          List.of(new Field("n", DataType.INT64, true), new Field("p", DataType.INT64, true)),
          List.of());
      PacketEncoder encoder = store.describe(name).layout(List.of(0, 1)).newPacket(ROWS);
      Value[] row = {new Value(), new Value()};
      for (int n = 0; n < ROWS; n++) {
        row[0].setLong(n);
        row[1].setLong(n % 2);
        encoder.add(row);
        encoder.mark();
      }
      Claim claim = store.offsets().claim(List.of(new SourceId("t", 0))).get(0);
      counting = true;
      Transaction transaction = store.begin(List.of(claim));
      transaction.send(encoder.finish());
      transaction.settle();
      transaction.commit(
          List.of(
              new OffsetAdvance(
                  claim,
                  new Claim(
                      claim.source(),
                      claim.epoch(),
                      new SourcePosition(ROWS, null),
                      Set.of(name)))));
      step();
      counting = false;
      return calls;
    }
  }

  private void step() {
    if (counting && ++calls == stop) {
      stopping.run();
    }
  }

  private <T> T stepped(Class<T> type, T real) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              int before = calls;
              if (CHANGES.contains(method.getName())
                  || (everyCall
                      && Set.of("children", "names", "readAll").contains(method.getName())
                      && arguments[0].toString().startsWith("_"))) {
                step();
              }
              try {
                Object result = method.invoke(real, arguments);
                if (before < stop && calls == stop) {
                  result = answer.to(result);
                }
                return method.getName().equals("stage")
                    ? stepped(StagedFile.class, (StagedFile) result)
                    : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
