package io.penstock.storage.partition;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Layout;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.PacketEncoder;
import io.penstock.storage.parquet.RowEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Packs a table's rows, and sorts them into their partitions. */
public final class PartitionLayout<T, P> implements Layout {
  private static final int MOST_FORESEEN_BYTES = 2 << 20;
  private static final double ROOM_TO_SPARE = 1.06;

  private final T table;
  private final Function<Value[], P> partitioner;
  private final RowEncoder encoder;

  /** What each row of the last packet added to a partition, on average. */
  private double bytesPerRow;

  /** The partitioner is given each row before the encoder is. Its results must not change later. */
  public PartitionLayout(T table, Function<Value[], P> partitioner, RowEncoder encoder) {
    this.table = table;
    this.partitioner = partitioner;
    this.encoder = encoder;
  }

  @Override
  public PacketEncoder newPacket(int expectedRows) {
    return new Encoder(
        (int) Math.min(MOST_FORESEEN_BYTES, ROOM_TO_SPARE * bytesPerRow * expectedRows));
  }

  private final class Partition {
    final P key;
    final ByteSink rows;
    int marked;

    Partition(P key, ByteSink rows) {
      this.key = key;
      this.rows = rows;
    }
  }

  private final class Encoder implements PacketEncoder {
    private final Map<P, Partition> partitions = new HashMap<>();

    /** Where the message's last row went, and where its earlier ones went if elsewhere. */
    private @Nullable Partition current;

    private final List<Partition> earlier = new ArrayList<>();

    /** The room that the first partition, often the only one, starts with. */
    private final int firstBytes;

    private int rows;

    Encoder(int firstBytes) {
      this.firstBytes = firstBytes;
    }

    @Override
    public void add(Value[] values) {
      rows++;
      encoder.encode(values, partitionAt(partitioner.apply(values)).rows);
    }

    @Override
    public void mark() {
      endMessage(partition -> partition.marked = partition.rows.size());
    }

    @Override
    public void rollBack() {
      endMessage(partition -> partition.rows.truncate(partition.marked));
    }

    @Override
    public Packet finish() {
      Map<P, ByteSink> packed = new HashMap<>();
      long size = 0;
      long room = 0;
      for (Partition partition : partitions.values()) {
        if (partition.marked > 0) {
          partition.rows.truncate(partition.marked);
          packed.put(partition.key, partition.rows);
          size += partition.marked;
          room += partition.rows.array().length;
        }
      }
      bytesPerRow = (double) size / rows / packed.size();
      return new RowsPacket<>(table, packed, size, room);
    }

    private Partition partitionAt(P key) {
      Partition partition = current;
      if (partition == null || !partition.key.equals(key)) {
        if (partition != null && partition.rows.size() > partition.marked) {
          earlier.add(partition);
        }
        partition =
            partitions.computeIfAbsent(
                key, p -> new Partition(p, new ByteSink(current == null ? firstBytes : 0)));
        current = partition;
      }
      return partition;
    }

    private void endMessage(Consumer<Partition> ending) {
      if (current != null) {
        ending.accept(current);
      }
      if (!earlier.isEmpty()) {
        earlier.forEach(ending);
        earlier.clear();
      }
    }
  }
}
