package io.penstock.stores.parquet;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.storage.filesystem.Scratch;
import io.penstock.storage.parquet.FileWriter;
import io.penstock.stores.parquet.table.ParquetTable;
import io.penstock.stores.parquet.table.RowsPacket;
import java.io.IOException;
import java.nio.file.Files;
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
final class OpenPartitions {
  /** Most of it is for the partition's entry in the list of files, when that is written or read. */
  private static final long BYTES_PER_PARTITION = 1536;

  private static final long STREAMING_BACKLOG_BYTES = 1 << 18;
  private static final long MEMORY_PER_STREAM = 16 << 20;
  private static final long MOST_STREAMS = 16;
  private static final long SPARE_DISK_BYTES = 256 << 20;

  private static final class Partition {
    final ParquetTable table;
    final String path;

    /** Null once it streams. */
    @Nullable Backlog backlog = new Backlog();

    StagedFiles.@Nullable Open file;

    Partition(ParquetTable table, String path) {
      this.table = table;
      this.path = path;
    }
  }

  private final FileWriterContext writerContext;
  private final StagedFiles files;
  private final PartitionLimit limit;
  private final Map<ParquetTable, Map<String, Partition>> byTable = new LinkedHashMap<>();
  private final List<Partition> streaming = new ArrayList<>();
  private @Nullable Scratch scratch;
  private int count;
  private long fixedBytes;
  private long backlogBytes;
  private long heldBytes;
  private boolean diskIsShort;

  OpenPartitions(FileWriterContext writerContext, StagedFiles files, PartitionLimit limit) {
    this.writerContext = writerContext;
    this.files = files;
    this.limit = limit;
  }

  void add(List<RowsPacket> packets) throws IOException {
    for (RowsPacket packet : packets) {
      Map<String, Partition> partitions =
          byTable.computeIfAbsent(packet.table(), table -> new LinkedHashMap<>());
      for (Map.Entry<String, ByteSink> rows : packet.partitions().entrySet()) {
        add(
            partitions.computeIfAbsent(rows.getKey(), path -> open(packet.table(), path)),
            rows.getValue());
      }
      limit.requireWithin(packet.table().name(), partitions.size());
    }
    relieve();
  }

  /** A lone partition's file is closed by the commit that it makes due, with no rows left over. */
  void closeFullFiles() throws IOException {
    if (count > 1) {
      for (Partition partition : streaming) {
        if (isFull(partition)) {
          closeFile(partition);
        }
      }
      recount();
    }
  }

  boolean areDue() {
    return diskIsShort
        || heldBytes > writerContext.memory().getAsLong()
        || (count == 1 && streaming.stream().anyMatch(this::isFull));
  }

  long heldBytes() {
    return heldBytes;
  }

  Set<ParquetTable> tables() {
    return byTable.keySet();
  }

  /** Puts every row into a finished file. */
  void finish() throws IOException {
    for (Partition partition : streaming) {
      closeFile(partition);
    }
    streaming.clear();
    if (backlogBytes > writerContext.memory().getAsLong() / 2) {
      spill();
    }
    for (Map<String, Partition> partitions : byTable.values()) {
      for (Partition partition : partitions.values()) {
        stream(partition);
        closeFile(partition);
        streaming.clear();
      }
      partitions.clear();
    }
    close();
  }

  void close() throws IOException {
    if (scratch != null) {
      scratch.close();
    }
  }

  private Partition open(ParquetTable table, String path) {
    count++;
    fixedBytes += BYTES_PER_PARTITION + path.length();
    return new Partition(table, path);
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
        Math.max(1, Math.min(MOST_STREAMS, writerContext.memory().getAsLong() / MEMORY_PER_STREAM));
    if (backlog.size() >= Math.min(STREAMING_BACKLOG_BYTES, writerContext.fileBytes() / 2)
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
          if (writer.rowGroupBytes() > writerContext.memory().getAsLong() / 2) {
            writer.endRowGroup();
          }
        });
    backlogBytes -= backlog.heldBytes();
  }

  private void write(Partition partition, byte[] rows, int length) throws IOException {
    if (partition.file == null) {
      partition.file = files.start(partition.table, partition.path);
    }
    partition.file.writer().add(rows, length);
    writerContext.progress().run();
  }

  /** Spills the backlogs if that frees much, and else ends the largest row groups. */
  private void relieve() throws IOException {
    long memory = writerContext.memory().getAsLong();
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
      scratch = new Scratch(writerContext.scratchFolder());
    }
    for (Map<String, Partition> partitions : byTable.values()) {
      for (Partition partition : partitions.values()) {
        Backlog backlog = partition.backlog;
        if (backlog != null) {
          backlogBytes -= backlog.heldBytes();
          backlog.spill(scratch);
          backlogBytes += backlog.heldBytes();
        }
      }
    }
    // The files that the backlogs become may need as much again on the same disk.
    diskIsShort =
        Files.getFileStore(writerContext.scratchFolder()).getUsableSpace()
            < scratch.size() + SPARE_DISK_BYTES;
  }

  private long recount() {
    heldBytes = fixedBytes + backlogBytes + writers().mapToLong(FileWriter::heldBytes).sum();
    return heldBytes;
  }

  private Stream<FileWriter> writers() {
    return streaming.stream()
        .map(partition -> partition.file)
        .filter(Objects::nonNull)
        .map(StagedFiles.Open::writer);
  }

  private boolean isFull(Partition partition) {
    return partition.file != null && partition.file.writer().size() >= writerContext.fileBytes();
  }

  private void closeFile(Partition partition) throws IOException {
    if (partition.file != null) {
      files.finish(partition.file);
      partition.file = null;
    }
  }
}
