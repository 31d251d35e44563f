package io.penstock.engine.record;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.penstock.engine.bind.Target;
import io.penstock.engine.bind.WriteRules;
import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.cache.RecentlyUsed;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.VersionedTable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Guards a table whose versions are offsets. The rows of one message have the same version, so the
 * last one sent wins. Rows that leave out different columns with defaults are sent in separate
 * inserts, though, which have no order. It belongs to one thread.
 */
final class RepeatedKeys {
  private final Target target;
  private final JsonValueWriter json = new JsonValueWriter();

  /** The last row's key and the columns with defaults that it fills. */
  private final ByteSink key = new ByteSink(0);

  private final BitSet filled = new BitSet();
  private final int[] keyColumns;
  private final int[] fieldsOfColumns;
  private final Map<Shape, int[]> columnsByShape = new RecentlyUsed<>();
  private Map<String, BitSet> earlierRows = new HashMap<>();
  private long message = -1;

  RepeatedKeys(Target target) {
    this.target = target;
    this.keyColumns =
        target.primaryKey().stream().mapToInt(name -> target.columnsFor(name).get(0)).toArray();
    this.fieldsOfColumns = new int[target.columns().size()];
  }

  static boolean mustBeChecked(Target target) {
    WriteRules writes = target.rules().writes();
    return target.table() instanceof VersionedTable
        && writes.mode() == Change.Action.UPSERT
        && writes.versionColumn() == null
        && target.columns().stream().anyMatch(column -> column.fill() == Column.Fill.DEFAULT);
  }

  void check(Row row, OpenRecord record) {
    if (record.serialNumber() != message) {
      message = record.serialNumber();
      earlierRows = earlierRows.isEmpty() ? earlierRows : new HashMap<>();
      describe(row);
      return;
    }
    earlierRows.put(keyText(), (BitSet) filled.clone());
    describe(row);
    if (!earlierRows.getOrDefault(keyText(), filled).equals(filled)) {
      throw new BadRowException(
          "two rows of the message have the same key and leave out different columns with defaults, so this store cannot order them; send the same fields in both, or set version.column");
    }
  }

  private void describe(Row row) {
    int[] columnsOfFields = columnsByShape.computeIfAbsent(row.shape(), this::columnsOf);
    filled.clear();
    Arrays.fill(fieldsOfColumns, -1);
    for (int field = 0; field < columnsOfFields.length; field++) {
      int column = columnsOfFields[field];
      if (column >= 0 && row.value(field).kind() != ValueKind.ABSENT) {
        fieldsOfColumns[column] = field;
        filled.set(column, target.columns().get(column).fill() == Column.Fill.DEFAULT);
      }
    }
    key.truncate(0);
    for (int column : keyColumns) {
      if (fieldsOfColumns[column] >= 0) {
        json.write(row.value(fieldsOfColumns[column]), key);
      }
      key.putByte(',');
    }
  }

  private int[] columnsOf(Shape shape) {
    return shape.names().stream()
        .mapToInt(name -> target.columnsFor(name).stream().findFirst().orElse(-1))
        .toArray();
  }

  /** Without its quotes, since 7 and "7" are the same key in a column. */
  private String keyText() {
    return new String(key.array(), 0, key.size(), ISO_8859_1).replace("\"", "");
  }
}
