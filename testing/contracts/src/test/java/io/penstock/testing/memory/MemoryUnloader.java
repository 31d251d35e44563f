package io.penstock.testing.memory;

import io.penstock.spi.export.ListedTable;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.export.Scan;
import io.penstock.spi.export.Selection;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.row.ValueCodec;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.Field;
import java.time.Instant;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Random;

/**
 * Reads whole tables of an in-memory database. It has no SQL, so it refuses queries and filters.
 */
record MemoryUnloader(Database database) implements Unloader {
  private record Described(Selection selection, Definition definition) implements Relation {
    @Override
    public List<Field> fields() {
      return definition.columns().stream()
          .map(column -> new Field(column.name(), column.type(), column.nullable()))
          .toList();
    }

    @Override
    public List<String> key() {
      return definition.primaryKey().stream().map(names()::get).toList();
    }

    @Override
    public boolean keyIsUnique() {
      return !key().isEmpty();
    }
  }

  /** A row, with the texts of the columns that it is sorted by. */
  private record Sorted(List<Cell> row, List<String> key) {}

  @Override
  public Relation describe(Selection selection) {
    if (selection.table() == null || !selection.filter().isEmpty()) {
      throw new FatalException("The in-memory store has no SQL.");
    }
    Definition definition = database.snapshot().definition(selection.table());
    if (definition == null) {
      throw new FatalException("There is no " + selection + ".");
    }
    return new Described(selection, definition);
  }

  @Override
  public List<ListedTable> tables() {
    return database.snapshot().names().stream()
        .map(name -> new ListedTable(name, name.schema() == null))
        .toList();
  }

  @Override
  public long estimateRows(Relation relation) {
    return database.snapshot().rows(relation.selection().table()).size();
  }

  @Override
  public RowStream read(Relation relation, Scan scan) {
    Tables tables = database.snapshot();
    TableName table = relation.selection().table();
    Definition definition = ((Described) relation).definition();
    if (!definition.equals(tables.definition(table))) {
      throw new OutageException("The columns of " + table + " have changed");
    }
    Iterator<List<Cell>> rows = select(tables.rows(table), definition, scan).iterator();
    List<Integer> columns = definition.indexes(scan.columns());
    return into -> {
      database.reach(Database.Step.READ);
      if (!rows.hasNext()) {
        return false;
      }
      List<Cell> row = rows.next();
      for (int i = 0; i < columns.size(); i++) {
        Cell cell = row.get(columns.get(i));
        if (cell == null) {
          into.value(i).setNull();
        } else {
          ValueCodec.read(cell.encoded().duplicate(), into.value(i));
        }
      }
      return true;
    };
  }

  @Override
  public Instant clock() {
    return Instant.now();
  }

  @Override
  public void abort() {}

  @Override
  public void close() {}

  private static List<List<Cell>> select(List<List<Cell>> all, Definition table, Scan scan) {
    List<Integer> sortColumns = table.indexes(scan.order());
    List<Integer> nullColumns = table.indexes(scan.nullColumns());
    Comparator<List<String>> order = order(table, sortColumns);
    Scan.Span span = scan.span();
    boolean takesEqual = span.lowerIncluded() || span.lower().isEmpty();
    List<List<Cell>> rows =
        all.stream()
            .filter(row -> nullColumns.stream().map(row::get).allMatch(Objects::isNull))
            .filter(row -> sortColumns.stream().map(row::get).allMatch(Objects::nonNull))
            .map(row -> new Sorted(row, sortColumns.stream().map(i -> row.get(i).text()).toList()))
            .filter(
                row ->
                    takesEqual
                        ? order.compare(row.key(), span.lower()) >= 0
                        : order.compare(row.key(), span.lower()) > 0)
            .filter(row -> order.compare(row.key(), span.upper()) <= 0)
            .sorted(Comparator.comparing(Sorted::key, order))
            .map(Sorted::row)
            .toList();
    if (scan.rows() instanceof Scan.Sample sample) {
      Random random = new Random(1);
      return rows.stream().filter(row -> random.nextDouble() < sample.share()).toList();
    }
    return scan.rows() instanceof Scan.Last
        ? rows.subList(Math.max(0, rows.size() - 1), rows.size())
        : rows;
  }

  /** Compares only the columns that both sides have, since a bound may leave out the last ones. */
  private static Comparator<List<String>> order(Definition table, List<Integer> columns) {
    List<Comparator<String>> orders =
        columns.stream().map(i -> Cell.order(table.columns().get(i).type())).toList();
    return (left, right) -> {
      int order = 0;
      for (int i = 0; order == 0 && i < Math.min(left.size(), right.size()); i++) {
        order = orders.get(i).compare(left.get(i), right.get(i));
      }
      return order;
    };
  }
}
