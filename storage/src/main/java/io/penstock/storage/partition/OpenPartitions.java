package io.penstock.storage.partition;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.store.Packet;
import io.penstock.storage.filesystem.Scratch;
import io.penstock.storage.parquet.FileWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The partitions that a transaction has rows for, within its memory. The first few to get many rows
 * stream into files. The others keep a backlog, which goes to the local disk when memory is short
 * and into files, one at a time, at the commit. So their number makes neither files nor row groups
 * smaller.
 */
public final class OpenPartitions<T, P> {
  private static final long STREAMING_BACKLOG_BYTES = 1 << 18;
  private static final long MEMORY_PER_STREAM = 16 << 20;
  private static final long MOST_STREAMS = 16;

  private final class Partition {
    final T table;
    final P key;
    final long fileBytes;

    /** Null once it streams. */
    @Nullable Backlog backlog = new Backlog();

    PartitionFiles.@Nullable OpenFile file;

    Partition(T table, P key) {
      this.table = table;
      this.key = key;
      this.fileBytes = files.fileBytes(table);
    }
  }

  private final WriteBudget budget;
  private final PartitionFiles<T, P> files;
  private final Map<T, Map<P, Partition>> byTable = new LinkedHashMap<>();
  private final List<Partition> streaming = new ArrayList<>();
  private @Nullable Scratch scratch;
  private int count;
  private long fixedBytes;
  private long backlogBytes;
  private long heldBytes;
  private boolean diskIsShort;

  public OpenPartitions(WriteBudget budget, PartitionFiles<T, P> files) {
    this.budget = budget;
    this.files = files;
  }

  /** Takes packets that a {@link PartitionLayout} of the same store has made. */
  public void add(List<Packet> packets) throws IOException {
    for (Packet sent : packets) {
      @SuppressWarnings("unchecked")
      RowsPacket<T, P> packet = (RowsPacket<T, P>) sent;
      Map<P, Partition> partitions =
          byTable.computeIfAbsent(packet.table(), table -> new LinkedHashMap<>());
      for (Map.Entry<P, ByteSink> rows : packet.partitions().entrySet()) {
        add(
            partitions.computeIfAbsent(rows.getKey(), key -> open(packet.table(), key)),
            rows.getValue());
      }
      files.admit(packet.table(), partitions.size());
    }
    relieve();
  }

  public void closeFullFiles() throws IOException {
    for (Partition partition : streaming) {
      if (isFull(partition)) {
        closeFile(partition);
      }
    }
    recount();
  }

  public int count() {
    return count;
  }

  /** Whether memory or disk is short, or the only partition has a full file that is still open. */
  public boolean areDue() {
    return diskIsShort
        || heldBytes > budget.memory().getAsLong()
        || (count == 1 && streaming.stream().anyMatch(this::isFull));
  }

  public long heldBytes() {
    return heldBytes;
  }

  public Set<T> tables() {
    return byTable.keySet();
  }

  /** Puts every row into a finished file. */
  public void finish() throws IOException {
    for (Partition partition : streaming) {
      closeFile(partition);
    }
    streaming.clear();
    if (backlogBytes > budget.memory().getAsLong() / 2) {
      spill();
    }
    for (Map<P, Partition> partitions : byTable.values()) {
      for (Partition partition : partitions.values()) {
        stream(partition);
        closeFile(partition);
        streaming.clear();
      }
      partitions.clear();
    }
    close();
  }

  public void close() throws IOException {
    if (scratch != null) {
      scratch.close();
    }
  }

  private Partition open(T table, P key) {
    count++;
    fixedBytes += files.overheadBytes(table, key);
    return new Partition(table, key);
  }

  private void add(Partition partition, ByteSink rows) throws IOException {
    Backlog backlog = partition.backlog;
    if (backlog == null) {
      write(partition, rows.array(), rows.size());
      return;
    }
    backlogBytes -= backlog.heldBytes();
    backlog.add(rows.drain());
    backlogBytes += backlog.heldBytes();
    long streams =
        Math.max(1, Math.min(MOST_STREAMS, budget.memory().getAsLong() / MEMORY_PER_STREAM));
    if (backlog.size() >= Math.min(STREAMING_BACKLOG_BYTES, partition.fileBytes / 2)
        && streaming.size() < streams) {
      stream(partition);
    }
  }

  private void stream(Partition partition) throws IOException {
    Backlog backlog = partition.backlog;
    if (backlog == null) {
      return;
    }
    partition.backlog = null;
    streaming.add(partition);
    backlog.drain(
        scratch,
        rows -> {
          if (isFull(partition)) {
            closeFile(partition);
          }
          write(partition, rows, rows.length);
          FileWriter writer = Objects.requireNonNull(partition.file).writer();
          if (writer.rowGroupBytes() > budget.memory().getAsLong() / 2) {
            writer.endRowGroup();
          }
        });
    backlogBytes -= backlog.heldBytes();
  }

  private void write(Partition partition, byte[] rows, int length) throws IOException {
    if (partition.file == null) {
      partition.file = files.start(partition.table, partition.key);
    }
    partition.file.writer().add(rows, length);
    budget.progress().run();
  }

  /** Spills the backlogs if that frees much, and else ends the largest row groups. */
  private void relieve() throws IOException {
    long memory = budget.memory().getAsLong();
    if (recount() > memory && backlogBytes > memory / 8) {
      spill();
    }
    List<FileWriter> largestFirst =
        writers().sorted(Comparator.comparingLong(FileWriter::rowGroupBytes).reversed()).toList();
    for (FileWriter writer : largestFirst) {
      if (recount() > memory) {
        writer.endRowGroup();
      }
    }
    recount();
  }

  private void spill() throws IOException {
    if (scratch == null) {
      scratch = new Scratch(budget.scratchFolder());
    }
    for (Map<P, Partition> partitions : byTable.values()) {
      for (Partition partition : partitions.values()) {
        Backlog backlog = partition.backlog;
        if (backlog != null) {
          backlogBytes -= backlog.heldBytes();
          backlog.spill(scratch);
          backlogBytes += backlog.heldBytes();
        }
      }
    }
    diskIsShort = budget.isDiskShort(scratch.size());
  }

  private long recount() {
    heldBytes = fixedBytes + backlogBytes + writers().mapToLong(FileWriter::heldBytes).sum();
    return heldBytes;
  }

  private Stream<FileWriter> writers() {
    return streaming.stream()
        .map(partition -> partition.file)
        .filter(Objects::nonNull)
        .map(PartitionFiles.OpenFile::writer);
  }

  private boolean isFull(Partition partition) {
    return partition.file != null && partition.file.writer().size() >= partition.fileBytes;
  }

  private void closeFile(Partition partition) throws IOException {
    if (partition.file != null) {
      partition.file.finish();
      partition.file = null;
    }
  }
}
