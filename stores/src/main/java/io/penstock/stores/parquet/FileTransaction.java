package io.penstock.stores.parquet;

import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.store.Packet;
import io.penstock.storage.filesystem.StorageFailure;
import io.penstock.storage.partition.HoldingTransaction;
import io.penstock.storage.partition.OpenPartitions;
import io.penstock.stores.parquet.commit.CommitId;
import io.penstock.stores.parquet.commit.DataFile;
import io.penstock.stores.parquet.commit.ManifestOffsets;
import io.penstock.stores.parquet.table.Definition;
import io.penstock.stores.parquet.table.ParquetTable;
import io.penstock.stores.parquet.table.TableFolder;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The rows between two commits. */
final class FileTransaction extends HoldingTransaction {
  private final FileWriterContext writerContext;
  private final @Nullable ManifestOffsets offsets;
  private final PartitionLimit partitionLimit;
  private final List<Claim> claims;
  private final CommitId id;
  private final StagedFiles files;
  private final OpenPartitions<ParquetTable, String> partitions;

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
    this.files = new StagedFiles(writerContext, id, partitionLimit);
    this.partitions = new OpenPartitions<>(writerContext.budget(), files);
  }

  @Override
  protected long fullSpanBytes() {
    return Math.min(writerContext.budget().spanBytes(), writerContext.fileBytes() / 8);
  }

  @Override
  protected void keep(List<Packet> packets) {
    StorageFailure.running(
        () -> {
          partitions.add(packets);
          // A lone partition's file is closed by the commit that it makes due, with no rows left
          // over.
          if (partitions.count() > 1) {
            partitions.closeFullFiles();
          }
        });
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
  protected void commit(List<Packet> lastSpan, List<OffsetAdvance> advances) {
    StorageFailure.running(
        () -> {
          partitions.add(lastSpan);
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
}
