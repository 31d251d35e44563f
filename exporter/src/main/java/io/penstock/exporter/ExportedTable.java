package io.penstock.exporter;

import io.penstock.spi.export.Selection;
import io.penstock.spi.store.TableName;

/** One table or query, and the topic that it goes to. */
public record ExportedTable(Selection selection, String topic) {
  /** What its progress is stored under: the table's name, or nothing for a query. */
  public String name() {
    TableName table = selection.table();
    return table == null ? "" : table.toString();
  }
}
