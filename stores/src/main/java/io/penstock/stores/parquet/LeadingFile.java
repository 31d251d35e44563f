package io.penstock.stores.parquet;

import io.penstock.storage.filesystem.Entry;
import io.penstock.storage.filesystem.Storage;
import io.penstock.storage.parquet.FileWriter;
import io.penstock.stores.parquet.commit.DataFile;
import io.penstock.stores.parquet.table.Definition;
import io.penstock.stores.parquet.table.TableFolder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file with no rows that sorts first in a table whose columns have been widened. By default
 * readers such as DuckDB cast every file to the types of the first, which would turn 10.5 into 11
 * and "007" into 7 if that were one of the older files.
 */
final class LeadingFile {
  /** The names count down from here, so that the one with the widest types leads. */
  private static final int MOST_WIDENINGS = 999_999;

  private LeadingFile() {}

  /** It is called for each commit, as the first partition may be new, or have been deleted. */
  static void ensure(
      FileWriterContext context, TableFolder table, Definition definition, List<DataFile> coming)
      throws IOException {
    if (definition.widenings() == 0) {
      return;
    }
    Storage storage = context.storage();
    Optional<String> firstFile =
        Stream.concat(
                Stream.ofNullable(firstFileBelow(storage, table.path())),
                coming.stream()
                    .filter(file -> file.table().equals(table.name()))
                    .map(DataFile::target))
            .min(Comparator.naturalOrder());
    if (firstFile.isEmpty()) {
      return;
    }
    String folder = firstFile.get().substring(0, firstFile.get().lastIndexOf('/'));
    String path =
        String.format(
            Locale.ROOT,
            "%s/0-types-%06d.parquet",
            folder,
            MOST_WIDENINGS - definition.widenings());
    if (storage.find(path) == null) {
      ByteArrayOutputStream content = new ByteArrayOutputStream();
      new FileWriter(definition.fileFields(), context.fileOptions(), content).finish();
      storage.putIfAbsent(path, content.toByteArray());
    }
  }

  private static @Nullable String firstFileBelow(Storage storage, String folder)
      throws IOException {
    List<String> paths =
        storage.children(folder).stream()
            .filter(entry -> !entry.isHidden())
            .map(LeadingFile::sortedPath)
            .sorted()
            .toList();
    for (String path : paths) {
      String file =
          path.endsWith("/") ? firstFileBelow(storage, path.substring(0, path.length() - 1)) : path;
      if (file != null) {
        return file;
      }
    }
    return null;
  }

  /** Readers sort whole paths, in which a folder's name is followed by a slash. */
  private static String sortedPath(Entry entry) {
    return entry.isFolder() ? entry.path() + "/" : entry.path();
  }
}
