package io.penstock.storage.filesystem;

import io.penstock.spi.failure.FatalException;
import java.io.IOException;
import java.util.List;

/**
 * On a file system that ignores case, {@code country=NO} and {@code country=no} are one folder. A
 * partition's value is stored only in its folder's name, so one of them would change.
 */
final class FolderCase {
  private FolderCase() {}

  /** Refuses a file whose existing folders are spelled differently from its path. */
  static void requireExact(Storage storage, String file) throws IOException {
    List<String> parts = List.of(file.split("/", -1));
    String parent = "";
    for (String folder : parts.subList(0, parts.size() - 1)) {
      List<String> existing = storage.names(parent);
      parent = Storage.join(parent, folder);
      if (!existing.contains(folder) && existing.stream().anyMatch(folder::equalsIgnoreCase)) {
        throw new FatalException(
            StorageFailure.withPath(
                "Cannot create %s: an existing folder differs from it only in case, which this file system ignores. Move the lake to a case-sensitive file system."
                    .formatted(storage.urlOf(parent))));
      }
    }
  }
}
