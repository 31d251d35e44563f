package io.penstock.stores.iceberg.read;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.FileScanTask;

/**
 * A range of a data file's bytes that can be read by itself: a row group, or the whole file if its
 * writer did not say where the row groups begin.
 */
public record FilePiece(FileScanTask task, long start, long length) {
  public static FilePiece whole(FileScanTask task) {
    return new FilePiece(task, 0, task.file().fileSizeInBytes());
  }

  public double estimatedRows() {
    return (double) task.file().recordCount() * length / task.file().fileSizeInBytes();
  }

  /** The file's pieces, in the order of their rows. */
  public static List<FilePiece> allOf(FileScanTask task) {
    List<Long> offsets = task.file().splitOffsets();
    List<FilePiece> pieces = new ArrayList<>();
    long start = 0;
    for (int next = 1; offsets != null && next < offsets.size(); next++) {
      long end = offsets.get(next);
      if (end > start) {
        pieces.add(new FilePiece(task, start, end - start));
        start = end;
      }
    }
    pieces.add(new FilePiece(task, start, task.file().fileSizeInBytes() - start));
    return pieces;
  }
}
