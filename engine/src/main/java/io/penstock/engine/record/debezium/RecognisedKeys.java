package io.penstock.engine.record.debezium;

import io.penstock.engine.bind.Target;
import io.penstock.engine.bind.WriteRules;
import io.penstock.engine.record.RecordParts;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Shape;
import io.penstock.spi.store.KeyedTable;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a record's key identifies a row, in a topic that only looks like Debezium's. A stream
 * processor passes Debezium's headers on to records that it has keyed by something else, such as an
 * order's customer, and finding rows by that key would merge them. It belongs to one thread.
 */
final class RecognisedKeys {
  private static final String TOPIC_PREFIX_HEADER = "__debezium.context.connectorLogicalName";

  private final boolean isDebeziumsOwnTopic;
  private @Nullable Shape checkedShape;

  RecognisedKeys(RecordParts example) {
    String prefix = UnwrappedRows.textOfHeader(example, TOPIC_PREFIX_HEADER);
    isDebeziumsOwnTopic =
        prefix.isEmpty() || example.source().name().matches(Pattern.quote(prefix) + "\\..+\\..+");
  }

  /** The shape is that of an assembled row, and so belongs to one table. */
  @SuppressWarnings("ReferenceEquality") // A shape is reused for each row of its kind.
  void check(Shape shape, Target target) {
    if (shape == checkedShape) {
      return;
    }
    if (target.rules().isChangeStream()
        && target.rules().writes().keyMode() == WriteRules.KeyMode.NONE
        && !shape.key().isEmpty()
        && target.hasPrimaryKeyIn(shape)
        && !identifiesRow(shape.key(), target)) {
      throw new FatalException(
          "The records for table %s look like Debezium's, and their key %s is not the table's primary key %s. If each source row has a key of its own, set %s=debezium to find rows by it. To find them by the primary key, set %s=record_value."
              .formatted(
                  target.name(),
                  shape.key(),
                  target.primaryKey(),
                  ChangeEventSettings.FORMAT,
                  WriteRules.PK_MODE));
    }
    checkedShape = shape;
  }

  private boolean identifiesRow(List<String> fields, Target target) {
    List<Integer> key = columnsOf(fields, target);
    List<Integer> primaryKey = columnsOf(target.primaryKey(), target);
    return key.containsAll(primaryKey)
        || (target.table() instanceof KeyedTable keyed && keyed.isUnique(key))
        || (isDebeziumsOwnTopic && primaryKey.containsAll(key));
  }

  private static List<Integer> columnsOf(List<String> fields, Target target) {
    return fields.stream().flatMap(field -> target.columnsFor(field).stream()).sorted().toList();
  }
}
