package io.penstock.stores.parquet;

import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.store.BufferingTransaction;
import io.penstock.spi.store.Packet;
import io.penstock.storage.filesystem.StorageFailure;
import io.penstock.stores.parquet.commit.CommitId;
import io.penstock.stores.parquet.commit.DataFile;
import io.penstock.stores.parquet.commit.ManifestOffsets;
import io.penstock.stores.parquet.table.Definition;
import io.penstock.stores.parquet.table.ParquetTable;
import io.penstock.stores.parquet.table.RowsPacket;
import io.penstock.stores.parquet.table.TableFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The rows between two commits. A row cannot be taken out of a file, so a span's packets wait until
 * the next span begins, which shows that it was not discarded. Nothing is ever refused here.
 */
final class FileTransaction implements BufferingTransaction {
  private final FileWriterContext writerContext;
  private final @Nullable ManifestOffsets offsets;
  private final PartitionLimit partitionLimit;
  private final List<Claim> claims;
  private final CommitId id;
  private final StagedFiles files;
  private final OpenPartitions partitions;

  private final List<RowsPacket> span = new ArrayList<>();
  private long spanBytes;
  private boolean settled;

  FileTransaction(
      FileWriterContext writerContext,
      @Nullable ManifestOffsets offsets,
      PartitionLimit partitionLimit,
      List<Claim> claims) {
    this.writerContext = writerContext;
    this.offsets = offsets;
    this.partitionLimit = partitionLimit;
    this.claims = claims;
    this.id = CommitId.of(claims);
    this.files = new StagedFiles(writerContext, id);
    this.partitions = new OpenPartitions(writerContext, files, partitionLimit);
  }

  @Override
  public void send(Packet packet) {
    keepSettledSpan();
    span.add((RowsPacket) packet);
    spanBytes += packet.heldBytes();
  }

  @Override
  public void settle() {
    // A span with no packets starts here.
    keepSettledSpan();
    settled = true;
  }

  @Override
  public void discard() {
    span.clear();
    spanBytes = 0;
    settled = false;
  }

  @Override
  public boolean isSpanFull() {
    return !settled && spanBytes >= writerContext.spanBytes();
  }

  @Override
  public boolean isFull() {
    return partitions.areDue();
  }

  @Override
  public long heldBytes() {
    return partitions.heldBytes();
  }

  @Override
  public void commit(List<OffsetAdvance> advances) {
    StorageFailure.running(
        () -> {
          partitions.add(span);
          discard();
          partitions.finish();
          List<DataFile> finished = files.finished();
          partitionLimit.admit(finished);
          for (ParquetTable table : partitions.tables()) {
            TableFolder folder = new TableFolder(writerContext.storage(), table.name());
            Definition latest = folder.confirm(table.definition().keyNames());
            LeadingFile.ensure(writerContext, folder, latest, finished);
          }
          if (offsets == null || advances.isEmpty()) {
            writerContext.staging().publishUnrecorded(finished);
            files.release();
          } else {
            offsets.commit(id, claims, advances, finished, files::release);
          }
        });
  }

  @Override
  public OptionalLong compressedBytes() {
    return OptionalLong.of(files.finishedBytes());
  }

  /** Removes whatever is sure not to be committed. It never throws. */
  void abandon() {
    StagedFiles.tidy(partitions::close);
    files.abandon();
  }

  private void keepSettledSpan() {
    if (settled) {
      StorageFailure.running(
          () -> {
            partitions.add(span);
            partitions.closeFullFiles();
          });
      discard();
    }
  }
}
