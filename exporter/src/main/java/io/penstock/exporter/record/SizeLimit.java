package io.penstock.exporter.record;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportSettings;

/** The limit on the size of a row and of its record. */
public final class SizeLimit {
  private final long maxBytes;

  public SizeLimit(ExportJob job) {
    maxBytes = job.settings.all().getLong(ExportSettings.MAX_BYTES);
  }

  public void require(long bytes) {
    if (bytes > maxBytes) {
      throw new RecordEncoder.TooLargeException(
          "its %s bytes are more than %s allows (%s)"
              .formatted(bytes, ExportSettings.MAX_BYTES, maxBytes));
    }
  }
}
