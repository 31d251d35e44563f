package io.penstock.exporter.table;

import io.penstock.exporter.ExportSettings;
import io.penstock.exporter.Mode;
import io.penstock.spi.export.ListedTable;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Applies an export's names, patterns and exclusions to a catalog, so that no row is read twice.
 */
public final class TableChoice {
  /**
   * A chosen table.
   *
   * @param name with a schema if the entry that chose it has one, and always in {@code mode=log}
   */
  public record Chosen(TableName name, boolean withoutHeirs, TablePattern entry) {}

  private final List<TablePattern> included;
  private final List<TablePattern> excluded;

  /** The log shows an heir's changes as its own, so there no table is read with its heirs. */
  private final boolean isForLog;

  public TableChoice(ExportSettings settings) {
    included = settings.list(ExportSettings.TABLES, TablePattern::new);
    excluded = settings.list(ExportSettings.EXCLUDED_TABLES, TablePattern::new);
    isForLog = settings.mode() == Mode.LOG;
  }

  public boolean isEmpty() {
    return included.isEmpty();
  }

  public boolean hasPatterns() {
    return included.stream().anyMatch(TablePattern::hasWildcard);
  }

  public boolean needsCatalog() {
    return !isEmpty() && (hasPatterns() || !excluded.isEmpty() || isForLog);
  }

  /** The tables that are named in full, as far as that can be told without a catalog. */
  public List<Chosen> named() {
    Set<TableName> seen = new HashSet<>();
    return included.stream()
        .filter(entry -> !entry.hasWildcard() && seen.add(entry.parts()))
        .map(entry -> new Chosen(entry.parts(), false, entry))
        .toList();
  }

  /**
   * The chosen tables, in the order of the entries and then of their names. In {@code mode=log},
   * whose tables may be dropped at any time, there may be none.
   */
  public List<Chosen> among(List<ListedTable> tables) {
    Catalog catalog = new Catalog(tables);
    Map<TableName, Chosen> chosen = new LinkedHashMap<>();
    for (TablePattern entry : included) {
      if (!isForLog && !entry.hasWildcard() && catalog.all().noneMatch(entry::matches)) {
        // A view, or a mistake that the store will report.
        ListedTable unlisted = new ListedTable(entry.parts(), entry.parts().schema() == null);
        if (excluded.stream().noneMatch(exclusion -> exclusion.matches(unlisted))) {
          chosen.putIfAbsent(entry.parts(), new Chosen(entry.parts(), false, entry));
        }
      }
      catalog
          .all()
          .filter(table -> chooses(entry, table, catalog) && !isExcluded(table, catalog))
          .forEach(table -> chosen.putIfAbsent(table.name(), choose(entry, table)));
    }
    catalog.all().forEach(table -> dropIfReadWithAncestor(table, chosen, catalog));
    if (chosen.isEmpty() && !isForLog) {
      throw FatalException.ofSetting(
          ExportSettings.TABLES,
          "No table matches %s%s. Case matters, and a pattern matches no views."
              .formatted(included, excluded.isEmpty() ? "" : " but not " + excluded));
    }
    return List.copyOf(chosen.values());
  }

  /** Whether a table that no longer exists was chosen, as far as its name tells. */
  public boolean chose(TableName name) {
    ListedTable table = new ListedTable(name, true);
    return included.stream().anyMatch(entry -> entry.matches(table))
        && excluded.stream().noneMatch(exclusion -> exclusion.matches(table));
  }

  /** The names that are not those of any of these tables. */
  public List<TableName> missingAmong(List<ListedTable> tables) {
    return named().stream()
        .filter(named -> tables.stream().noneMatch(named.entry()::matches))
        .map(Chosen::name)
        .toList();
  }

  private boolean chooses(TablePattern entry, ListedTable table, Catalog catalog) {
    if (entry.hasWildcard()) {
      // A copy of the sink's offsets would overwrite those of the sink that loads it.
      return entry.matches(table)
          && (table.isLogged() || !isForLog)
          && !table.name().name().equals(StoreSettings.USUAL_OFFSETS_TABLE);
    }
    return entry.matches(table) || (isForLog && catalog.ancestors(table).anyMatch(entry::matches));
  }

  private boolean isExcluded(ListedTable table, Catalog catalog) {
    Stream<ListedTable> owners = table.isPartition() ? catalog.ancestors(table) : Stream.empty();
    return Stream.concat(Stream.of(table), owners)
        .anyMatch(owner -> excluded.stream().anyMatch(exclusion -> exclusion.matches(owner)));
  }

  private Chosen choose(TablePattern entry, ListedTable table) {
    boolean isBare = !isForLog && entry.parts().schema() == null;
    return new Chosen(
        isBare ? new TableName(null, table.name().name()) : table.name(),
        table.canHaveHeirs() && (isForLog || entry.hasWildcard()),
        entry);
  }

  private void dropIfReadWithAncestor(
      ListedTable table, Map<TableName, Chosen> chosen, Catalog catalog) {
    for (ListedTable ancestor : catalog.ancestors(table).toList()) {
      Chosen whole = chosen.get(ancestor.name());
      if (whole != null && !whole.withoutHeirs()) {
        if (isExcluded(table, catalog)) {
          throw FatalException.ofSetting(
              ExportSettings.EXCLUDED_TABLES,
              "Table %s cannot be left out, because its rows are exported as those of %s. Choose the other parts of that table instead of the whole."
                  .formatted(table.name(), ancestor.name()));
        }
        chosen.remove(table.name());
      }
    }
  }

  private static final class Catalog {
    private final Map<TableName, ListedTable> byName = new LinkedHashMap<>();

    Catalog(List<ListedTable> tables) {
      List<ListedTable> sorted = new ArrayList<>(tables);
      sorted.sort(Comparator.comparing(table -> table.name().toString()));
      sorted.forEach(table -> byName.put(table.name(), table));
    }

    Stream<ListedTable> all() {
      return byName.values().stream();
    }

    Stream<ListedTable> ancestors(ListedTable table) {
      return table.parents().stream()
          .map(byName::get)
          .filter(Objects::nonNull)
          .flatMap(parent -> Stream.concat(Stream.of(parent), ancestors(parent)));
    }
  }
}
