package io.penstock.stores.iceberg.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.ResolvingFileIO;

/**
 * Iceberg's choice of a client by the location's scheme, except for the local disk. Iceberg reaches
 * that through Hadoop, which never syncs a file and writes a checksum file beside each.
 */
public final class WarehouseFileIO extends ResolvingFileIO {
  @Override
  public InputFile newInputFile(String location) {
    Path path = LocalFile.pathOf(location);
    return path == null ? super.newInputFile(location) : new LocalFile(location, path);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    Path path = LocalFile.pathOf(location);
    return path == null ? super.newInputFile(location, length) : new LocalFile(location, path);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    Path path = LocalFile.pathOf(location);
    return path == null ? super.newOutputFile(location) : new LocalFile(location, path);
  }

  @Override
  public void deleteFile(String location) {
    Path path = LocalFile.pathOf(location);
    if (path == null) {
      super.deleteFile(location);
      return;
    }
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void deleteFiles(Iterable<String> locations) {
    List<String> remote = new ArrayList<>();
    for (String location : locations) {
      if (LocalFile.pathOf(location) == null) {
        remote.add(location);
      } else {
        deleteFile(location);
      }
    }
    super.deleteFiles(remote);
  }
}
