package io.penstock.stores.iceberg.commit;

import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * Reports each file as progress. A commit that merges a hundred manifests over a slow link could
 * otherwise be taken for an outage, and so could each of its retries.
 */
record ProgressFileIO(FileIO files, Runnable progress) implements FileIO {
  @Override
  public InputFile newInputFile(String location) {
    progress.run();
    return files.newInputFile(location);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    progress.run();
    return files.newInputFile(location, length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    progress.run();
    return files.newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    progress.run();
    files.deleteFile(location);
  }

  @Override
  public Map<String, String> properties() {
    return files.properties();
  }
}
