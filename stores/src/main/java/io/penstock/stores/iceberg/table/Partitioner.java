package io.penstock.stores.iceberg.table;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.TableName;
import java.util.Arrays;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.jspecify.annotations.Nullable;

/**
 * Finds the partition of each row. It belongs to one thread, and allocates only for a new
 * partition.
 */
public final class Partitioner {
  private static final int CACHED_PARTITIONS = 1 << 13;
  private static final int LONGEST_CACHED = 256;
  private static final PartitionValues ONLY = new PartitionValues(new byte[0], 0);

  private final FieldTransform[] transforms;
  private final ByteSink key = new ByteSink(32);
  private final @Nullable PartitionValues[] cache;

  public Partitioner(PartitionSpec spec) {
    transforms =
        spec.fields().stream()
            .map(field -> new FieldTransform(spec.schema(), field))
            .toArray(FieldTransform[]::new);
    cache = new PartitionValues[transforms.length == 0 ? 0 : CACHED_PARTITIONS];
  }

  static void requireKnown(TableName table, PartitionSpec spec) {
    for (PartitionField field : spec.fields()) {
      if (!FieldTransform.isKnown(spec.schema(), field)) {
        throw new FatalException(
            "Table %s is partitioned by %s, which Penstock cannot compute. Remove that field from its partition spec."
                .formatted(table, field));
      }
    }
  }

  /** The row has a converted value for each of the table's columns. */
  public PartitionValues partitionOf(Value[] row) {
    if (transforms.length == 0) {
      return ONLY;
    }
    key.truncate(0);
    for (FieldTransform transform : transforms) {
      transform.apply(row, key);
    }
    int hash = MurmurHash3.hash32x86(key.array(), 0, key.size(), 0);
    int slot = hash & (CACHED_PARTITIONS - 1);
    PartitionValues partition = cache[slot];
    if (partition == null || !partition.isSpelled(key)) {
      partition = new PartitionValues(Arrays.copyOf(key.array(), key.size()), hash);
      cache[slot] = key.size() <= LONGEST_CACHED ? partition : null;
    }
    return partition;
  }
}
