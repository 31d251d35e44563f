package io.penstock.engine.record.debezium;

import io.penstock.engine.bind.Target;
import io.penstock.engine.bind.WriteRules;
import io.penstock.engine.record.FieldPath;
import io.penstock.engine.record.OpenRecord;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.store.ForeignKeys;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.TableName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stops a mirror whose suspended foreign keys have actions, unless its source sends an event for
 * each row that such an action changes. It belongs to one thread.
 */
public final class CascadeCheck {
  /** InnoDB applies these actions below the binary log. */
  private static final Set<String> OMITTING_CONNECTORS = Set.of("mysql", "mariadb", "vitess");

  private static final List<String> CONNECTOR_HEADERS =
      List.of("__debezium.context.connectorName", "__source_connector");

  private final TableName table;

  private final FieldPath inEnvelope = FieldPath.of("source", "connector");
  private final FieldPath inRow = FieldPath.of("__source_connector");
  private final Value header = new Value();

  private CascadeCheck(TableName table) {
    this.table = table;
  }

  /** Null if the table needs no check. */
  public static @Nullable CascadeCheck of(Target target) {
    boolean needed =
        target.rules().writes().foreignKeyMode() == WriteRules.ForeignKeyMode.AUTO
            && target.table() instanceof KeyedTable keyed
            && keyed.foreignKeys() == ForeignKeys.SUSPENDED_WITH_ACTIONS;
    return needed ? new CascadeCheck(target.name()) : null;
  }

  public void check(OpenRecord record) {
    String connector = connectorOf(record);
    if (connector != null && OMITTING_CONNECTORS.contains(connector)) {
      throw refusal(
          "the "
              + connector
              + " connector sends no events for the rows that such a key changes. "
              + ForeignKeys.HOW_TO_ENFORCE
              + " If the source has no such keys, or logs their changes,");
    }
    // The connectors that omit these events name themselves in every whole event.
    boolean isUnwrappedRow =
        record.parts().value() != null && record.envelope().shape().size() == 0;
    if (connector == null && isUnwrappedRow) {
      throw refusal(
          "its records do not say which database they come from. MySQL and MariaDB send no events for the rows that such a key changes. If the source does, as PostgreSQL does,");
    }
  }

  private @Nullable String connectorOf(OpenRecord record) {
    Value name = inEnvelope.in(record.envelope());
    if (name.kind() != ValueKind.TEXT) {
      name = inRow.in(record.value());
    }
    if (name.kind() == ValueKind.TEXT) {
      return name.asString();
    }
    for (String headerName : CONNECTOR_HEADERS) {
      record.readHeader(headerName, header);
      if (!header.isMissing()) {
        // A header converter may have wrapped the name in JSON.
        String text = header.asString();
        return OMITTING_CONNECTORS.stream().filter(text::contains).findFirst().orElse(text);
      }
    }
    return null;
  }

  private FatalException refusal(String reason) {
    return FatalException.ofSetting(
        ForeignKeys.SETTING,
        "Table %s has or is referenced by a foreign key that cascades or sets a value, and %s set %s=suspend."
            .formatted(table, reason, ForeignKeys.SETTING));
  }
}
