package io.penstock.exporter.log;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportSettings;
import io.penstock.exporter.ExportedTable;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.log.ChangeLog;
import io.penstock.spi.log.LogTable;
import io.penstock.spi.store.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The chosen tables, as the log sees them now.
 *
 * @param ready those that can be followed
 * @param problems why each of the others cannot be
 */
record Survey(Map<LogTable, ExportedTable> ready, List<String> problems) {
  private static final String NO_TABLE =
      "There is no table %s. Case matters, and a view has no log.";

  /** A table that has been followed so far stays ready for as long as the log captures it. */
  static Survey of(ExportJob job, Unloader unloader, ChangeLog log, LogState state) {
    Map<TableName, ExportedTable> chosen = new LinkedHashMap<>();
    job.tables(unloader)
        .forEach(feed -> chosen.put(Objects.requireNonNull(feed.selection().table()), feed));
    Map<TableName, LogTable> found = new HashMap<>();
    log.inspect(List.copyOf(chosen.keySet())).forEach(table -> found.put(table.name(), table));
    Map<LogTable, ExportedTable> ready = new LinkedHashMap<>();
    List<String> problems = new ArrayList<>();
    job.missingTables().forEach(name -> problems.add(NO_TABLE.formatted(name)));
    chosen.forEach(
        (name, feed) -> {
          LogTable table = found.get(name);
          String problem = table == null ? NO_TABLE.formatted(name) : problem(job.of(feed), table);
          if (problem != null) {
            problems.add(problem);
          }
          if (table != null && (problem == null || state.continuesIn(table))) {
            ready.put(table, feed);
          }
        });
    return new Survey(ready, problems);
  }

  List<LogTable> tables() {
    return List.copyOf(ready.keySet());
  }

  /** Fails with all that is wrong with the tables, or else with all grants that are missing. */
  void requireAll(ChangeLog log) {
    if (!problems.isEmpty()) {
      throw FatalException.ofSetting(ExportSettings.TABLES, String.join("\n", problems));
    }
    if (ready.isEmpty()) {
      throw FatalException.ofSetting(
          ExportSettings.TABLES,
          "No table matches. Case matters, and a pattern matches no views or unlogged tables.");
    }
    log.checkAccess(tables());
  }

  /** Leaves out the tables that the log does not capture. */
  Survey captured() {
    return without(
        table -> table.capture().isEmpty() ? "It was locked when it was to be published." : null);
  }

  /** Leaves out the new tables that lack a grant, so that they do not stop the others. */
  Survey granted(ChangeLog log, LogState state) {
    List<LogTable> fresh = tables().stream().filter(table -> !state.continuesIn(table)).toList();
    if (fresh.isEmpty() || refusal(log, fresh) == null) {
      return this;
    }
    return without(table -> state.continuesIn(table) ? null : refusal(log, List.of(table)));
  }

  /** The function says why a table has to wait, or null. */
  private Survey without(Function<LogTable, @Nullable String> obstacle) {
    Survey left = new Survey(new LinkedHashMap<>(ready), new ArrayList<>(problems));
    for (LogTable table : tables()) {
      String why = obstacle.apply(table);
      if (why != null) {
        left.ready.remove(table);
        left.problems.add("Table " + table.name() + " is waiting. " + why);
      }
    }
    return left;
  }

  private static @Nullable String refusal(ChangeLog log, List<LogTable> tables) {
    try {
      log.checkAccess(tables);
      return null;
    } catch (FatalException e) {
      return e.getMessage();
    }
  }

  private static @Nullable String problem(ExportJob job, LogTable table) {
    List<String> asked = job.settings.columns(ExportSettings.KEY_COLUMNS);
    List<String> key = asked.isEmpty() ? table.key() : asked;
    if (table.problem() != null
        || job.keyFormat == null
        || table.identity().isEmpty()
        || table.identity().containsAll(key)) {
      return table.problem();
    }
    return "Table %s has the record key %s, but the log holds only %s of a deleted row. Choose those in %s, or give the table REPLICA IDENTITY FULL."
        .formatted(table.name(), key, table.identity(), ExportSettings.KEY_COLUMNS);
  }
}
