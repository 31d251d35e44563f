package io.penstock.engine.bind;

import io.penstock.engine.convert.Conversion;
import io.penstock.spi.row.Typing;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The conversions for one table's columns, which all the plans of one thread share. */
final class ColumnConversions {
  private record Key(int column, Typing typing) {}

  private final Target target;
  private final Map<Key, Conversion> made = new HashMap<>();

  ColumnConversions(Target target) {
    this.target = target;
  }

  Conversion of(int column, Typing typing) {
    return made.computeIfAbsent(new Key(column, typing), key -> make(column, typing));
  }

  private Conversion make(int index, Typing typing) {
    Table table = Objects.requireNonNull(target.table());
    Column column = target.columns().get(index);
    // Debezium sends a document as a string, whether or not the event has its schema.
    boolean spellsDocuments =
        typing != Typing.VALUES
            || target.rules().isChangeStream()
            || target.rules().settings().getBoolean(WriteRules.CHANGELOG);
    Conversion plain =
        target
            .rules()
            .conversions()
            .to(column.name(), column.type(), table.traits(), spellsDocuments);
    return GrowingStruct.guard(
        target, index, typing, InferredColumn.guard(target, index, typing, plain));
  }
}
