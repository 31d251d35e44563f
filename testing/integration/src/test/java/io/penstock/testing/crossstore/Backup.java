package io.penstock.testing.crossstore;

import io.penstock.storage.filesystem.Entry;
import io.penstock.storage.filesystem.Storage;
import io.penstock.testing.clickhouse.ClickHouseFixture;
import io.penstock.testing.fixture.ExportFixture;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.parquet.ParquetFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A copy of table {@code t} and the sinks' state. No sink may write while it is made or used. */
public interface Backup {
  /** Puts the copy back, once. What did not exist then is removed. */
  void restore();

  static Backup of(StoreFixture store) {
    return store instanceof ParquetFixture lake
        ? ofFiles(lake.storage())
        : ofTables((ExportFixture) store);
  }

  private static Backup ofTables(ExportFixture store) {
    String state = "penstock_offsets";
    boolean hadState = exists(store, state);
    List<String> tables = hadState ? List.of("t", state) : List.of("t");
    String create =
        store instanceof ClickHouseFixture
            ? "CREATE TABLE %s ENGINE = Log AS SELECT * FROM %s"
            : "CREATE TABLE %s AS SELECT * FROM %s";
    tables.forEach(table -> store.execute(create.formatted("backup_" + table, table)));
    return () -> {
      for (String table : tables) {
        store.emptyTable(table);
        store.execute("INSERT INTO %s SELECT * FROM %s".formatted(table, "backup_" + table));
        store.dropTable("backup_" + table);
      }
      if (!hadState) {
        store.dropTable(state);
      }
    };
  }

  private static boolean exists(StoreFixture store, String table) {
    return store.tables().stream().anyMatch(name -> name.toLowerCase(Locale.ROOT).equals(table));
  }

  private static Backup ofFiles(Storage storage) {
    Map<String, byte[]> copies = new HashMap<>();
    try {
      for (String path : allFiles(storage, "")) {
        copies.put(path, storage.readAll(path));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return () -> {
      try {
        for (String path : allFiles(storage, "")) {
          if (!copies.containsKey(path)) {
            storage.delete(path);
          }
        }
        for (Map.Entry<String, byte[]> copy : copies.entrySet()) {
          storage.putIfAbsent(copy.getKey(), copy.getValue());
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  private static List<String> allFiles(Storage storage, String folder) throws IOException {
    List<String> files = new ArrayList<>();
    for (Entry entry : storage.children(folder)) {
      files.addAll(entry.isFolder() ? allFiles(storage, entry.path()) : List.of(entry.path()));
    }
    return files;
  }
}
