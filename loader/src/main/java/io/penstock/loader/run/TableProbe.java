package io.penstock.loader.run;

import io.penstock.exporter.ExportSettings;
import io.penstock.spi.config.Settings;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.Scan;
import io.penstock.spi.export.Selection;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.export.UnloaderProvider;
import io.penstock.spi.row.Row;
import io.penstock.spi.store.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Looks into the table that is loaded, as an export would. */
public final class TableProbe {
  private TableProbe() {}

  /** It is fatal if the user may not read the table. */
  public static boolean hasRows(LoadPlan plan, TableName name) {
    Map<String, String> given = new HashMap<>(plan.settings());
    given.keySet().removeIf(key -> key.endsWith(".format"));
    Settings settings = new Settings(ExportSettings.definition(), given);
    try (Unloader unloader = UnloaderProvider.of(settings).openUnloader(settings)) {
      Relation relation = unloader.describe(new Selection(name, "", ""));
      Row row = new Row();
      row.ensureSlots(1);
      Scan scan =
          new Scan(
              relation.names().subList(0, 1),
              List.of(),
              List.of(),
              Scan.Span.between(List.of(), List.of()),
              new Scan.All(false));
      return unloader.read(relation, scan).next(row);
    }
  }
}
