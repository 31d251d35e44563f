package io.penstock.stores.parquet;

import io.penstock.spi.failure.Secrets;
import io.penstock.storage.filesystem.StagedFile;
import io.penstock.storage.filesystem.StorageFailure;
import io.penstock.storage.parquet.FileWriter;
import io.penstock.storage.partition.PartitionFiles;
import io.penstock.stores.parquet.commit.CommitId;
import io.penstock.stores.parquet.commit.DataFile;
import io.penstock.stores.parquet.table.ParquetTable;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The files of one transaction, from their first byte until a commit may have taken them. */
final class StagedFiles implements PartitionFiles<ParquetTable, String> {
  private static final Logger LOG = LoggerFactory.getLogger(StagedFiles.class);
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** Most of it is for the partition's entry in the list of files, when that is written or read. */
  private static final long BYTES_PER_PARTITION = 1536;

  private final FileWriterContext writerContext;
  private final CommitId commit;
  private final PartitionLimit limit;
  private final Set<StagedFile> open = new HashSet<>();
  private final List<DataFile> finished = new ArrayList<>();
  private int started;
  private long finishedBytes;
  private boolean released;

  StagedFiles(FileWriterContext writerContext, CommitId commit, PartitionLimit limit) {
    this.limit = limit;
    this.writerContext = writerContext;
    this.commit = commit;
  }

  @Override
  public long fileBytes(ParquetTable table) {
    return writerContext.fileBytes();
  }

  @Override
  public long overheadBytes(ParquetTable table, String partition) {
    return BYTES_PER_PARTITION + partition.length();
  }

  @Override
  public void admit(ParquetTable table, int partitions) {
    limit.requireWithin(table.name(), partitions);
  }

  @Override
  public OpenFile start(ParquetTable table, String partition) throws IOException {
    int number = started++;
    String name =
        "part-" + TIME.format(Instant.now()) + "-" + commit.random() + "-" + number + ".parquet";
    DataFile file =
        new DataFile(
            table.name(),
            partition,
            name,
            writerContext.staging().pathOf(commit, number),
            List.of());
    StagedFile staged = writerContext.storage().stage(file.staged(), file.target());
    open.add(staged);
    FileWriter writer =
        new FileWriter(table.fileFields(), writerContext.fileOptions(), staged.stream());
    return new OpenFile() {
      @Override
      public FileWriter writer() {
        return writer;
      }

      @Override
      public void finish() throws IOException {
        writer.finish();
        finished.add(file.with(staged.finish()));
        open.remove(staged);
        finishedBytes += writer.size();
        writerContext.budget().progress().run();
      }
    };
  }

  List<DataFile> finished() {
    return finished;
  }

  long finishedBytes() {
    return finishedBytes;
  }

  /** From here on only the manifests can tell whether the files are rubbish. */
  void release() {
    released = true;
  }

  /** Each open file holds something local, so all are tried; the finished ones can wait. */
  void abandon() {
    open.forEach(file -> tidy(file::abandon));
    open.clear();
    if (!released) {
      tidy(
          () -> {
            for (DataFile file : finished) {
              writerContext.storage().discard(file.staged());
            }
          });
    }
  }

  static void tidy(StorageFailure.Step step) {
    try {
      step.run();
    } catch (IOException | RuntimeException e) {
      LOG.info(
          "Some staged files stay until a task next starts: {}",
          StorageFailure.withPath(Secrets.hide(e.toString())));
    }
  }
}
