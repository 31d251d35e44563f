package io.penstock.operations.verify;

import io.penstock.operations.sink.CellWriter;
import io.penstock.operations.sink.Cells;
import io.penstock.operations.sink.ObservedRow;
import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.export.Scan;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Row;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Column;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Gathers the changes and the rows of all tables, and then compares them bucket by bucket. */
final class Comparison implements AutoCloseable {
  /** A larger bucket is compared in several passes. In memory it takes about five times this. */
  private static final long PASS_BYTES =
      Math.min(
          1 << 28,
          Runtime.getRuntime().maxMemory() / 12 / (ForkJoinPool.getCommonPoolParallelism() + 1));

  /** It brings its own hash, since a buffer computes one byte by byte. */
  private record Identity(int table, int hash, ByteBuffer cells) {
    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Identity that && table == that.table && cells.equals(that.cells);
    }
  }

  private final Buckets changes;
  private final Buckets rows;

  Comparison(Path folder) {
    changes = new Buckets(folder);
    rows = new Buckets(folder);
  }

  void addChange(VerifiedTable table, int partition, ObservedRow row) {
    changes.add(
        table.hashOf(row.cells()),
        table.number,
        table.kindOf(row),
        partition,
        row.offset(),
        row.cells());
  }

  /** Reads a table, and calls back after each row. */
  void addRows(VerifiedTable table, Unloader unloader, Runnable counter) {
    List<Column> columns = table.table.columns();
    BitSet compared = table.compared();
    if (compared.isEmpty()) {
      throw new FatalException("Table " + table.name() + " has no column that can be compared.");
    }
    List<String> names = compared.stream().mapToObj(column -> columns.get(column).name()).toList();
    Scan scan =
        new Scan(
            names,
            List.of(),
            List.of(),
            Scan.Span.between(List.of(), List.of()),
            new Scan.All(false));
    RowStream stream = unloader.read(unloader.describe(table.relation().selection()), scan);
    CellWriter writer = new CellWriter(table.table);
    ByteSink out = new ByteSink(256);
    Row row = new Row();
    row.ensureSlots(names.size());
    while (stream.next(row)) {
      for (int column = 0, slot = 0; column < columns.size(); column++) {
        if (compared.get(column)) {
          writer.write(column, row.value(slot++), out);
        } else {
          Cells.putAbsent(out);
        }
      }
      byte[] cells = out.drain();
      rows.add(table.hashOf(cells), table.number, 0, 0, 0, cells);
      counter.run();
    }
  }

  /** Adds to the tables' findings, and calls back after each bucket. */
  void compare(
      List<VerifiedTable> tables,
      Function<Buckets.Entry, RowCheck.Certainty> certainty,
      Runnable counter) {
    IntStream.range(0, Buckets.COUNT)
        .parallel()
        .forEach(
            bucket -> {
              compare(bucket, tables, certainty);
              counter.run();
            });
  }

  private void compare(
      int bucket,
      List<VerifiedTable> tables,
      Function<Buckets.Entry, RowCheck.Certainty> certainty) {
    IntPredicate isPaired = hash -> false;
    long bytes = rows.bytesIn(bucket);
    if (bytes <= PASS_BYTES) {
      Pairs pairs = new Pairs((int) rows.countIn(bucket), (int) bytes);
      rows.read(bucket, pairs::addRow);
      changes.read(
          bucket,
          entry ->
              pairs.addChange(
                  entry,
                  VerifiedTable.addsRow(tables.get(entry.table).change(entry.kind))
                      && certainty.apply(entry) == RowCheck.Certainty.LOADED));
      if (pairs.areAllPaired()) {
        return;
      }
      isPaired = pairs::isPaired;
    }
    int passes = (int) (1 + (bytes + changes.bytesIn(bucket)) / PASS_BYTES);
    for (int pass = 0; pass < passes; pass++) {
      new Pass(tables, isPaired, pass, passes).compare(bucket, certainty);
    }
  }

  @Override
  public void close() {
    changes.close();
    rows.close();
  }

  /** One share of a bucket's identities. */
  private final class Pass {
    private final List<VerifiedTable> tables;
    private final IntPredicate isPaired;
    private final int number;
    private final int passes;
    private final Map<Identity, RowCheck> checks = new HashMap<>();

    Pass(List<VerifiedTable> tables, IntPredicate isPaired, int number, int passes) {
      this.isPaired = isPaired;
      this.tables = tables;
      this.number = number;
      this.passes = passes;
    }

    void compare(int bucket, Function<Buckets.Entry, RowCheck.Certainty> certainty) {
      rows.read(bucket, entry -> check(entry, RowCheck::found));
      changes.read(
          bucket,
          entry -> {
            Change change = tables.get(entry.table).change(entry.kind);
            if (change != null) {
              check(
                  entry,
                  (check, cells) -> check.changed(change, cells, entry, certainty.apply(entry)));
            }
          });
      checks.values().forEach(RowCheck::conclude);
    }

    /** Hands an entry's cells to their check, unless it needs none or falls to another pass. */
    private void check(Buckets.Entry entry, BiConsumer<RowCheck, byte[]> step) {
      VerifiedTable table = tables.get(entry.table);
      if (isPaired.test(entry.hash) || table.hasUnorderedTruncate) {
        return;
      }
      byte[] cells = entry.copyOfCells();
      ByteBuffer identity = table.identityOf(cells);
      int hash = VerifiedTable.hash(identity);
      if (Math.floorMod(hash / Buckets.COUNT, passes) == number) {
        step.accept(
            checks.computeIfAbsent(
                new Identity(entry.table, hash, identity),
                first ->
                    table.key.isEmpty()
                        ? new CountingCheck(table, cells)
                        : new KeyedCheck(table, cells)),
            cells);
      }
    }
  }
}
