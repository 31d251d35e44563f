package io.penstock.stores.parquet.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.TableName;
import io.penstock.storage.filesystem.Entry;
import io.penstock.storage.filesystem.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Spells names and values as single folder names, with Hive's escapes. No two share a spelling. */
public final class FolderNames {
  static final int MAX_BYTES = 255;

  private static final String RESERVED = "\"#%'*/:=?\\{[]^\u007F";
  private static final String SCHEMA_SUFFIX = ".db";
  private static final Pattern ESCAPE = Pattern.compile("%([0-7][0-9A-F])");

  private FolderNames() {}

  /** A schema is a folder {@code name.db}, as in a Hive warehouse. */
  public static String of(TableName table) {
    String schema = table.schema();
    String name = ofName(table.name());
    if (name.endsWith(SCHEMA_SUFFIX)) {
      name = name.substring(0, name.length() - SCHEMA_SUFFIX.length()) + "%2Edb";
    }
    String folder = schema == null ? name : ofName(schema) + SCHEMA_SUFFIX + "/" + name;
    if (Stream.of(folder.split("/", -1))
        .anyMatch(part -> part.getBytes(UTF_8).length > MAX_BYTES)) {
      throw new FatalException(
          "The folder of table " + table + " would have a name of over " + MAX_BYTES + " bytes.");
    }
    return folder;
  }

  /** The tables that the storage's folders stand for. */
  public static List<TableName> tablesIn(Storage storage) throws IOException {
    List<TableName> tables = new ArrayList<>();
    for (String folder : foldersIn(storage, "")) {
      if (folder.endsWith(SCHEMA_SUFFIX)) {
        String schema = unescape(folder.substring(0, folder.length() - SCHEMA_SUFFIX.length()));
        foldersIn(storage, folder)
            .forEach(name -> tables.add(new TableName(schema, unescape(name))));
      } else {
        tables.add(new TableName(null, unescape(folder)));
      }
    }
    return tables;
  }

  private static List<String> foldersIn(Storage storage, String parent) throws IOException {
    return storage.children(parent).stream()
        .filter(entry -> entry.isFolder() && !entry.isHidden())
        .map(Entry::name)
        .toList();
  }

  private static String unescape(String spelling) {
    return ESCAPE
        .matcher(spelling)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(
                    Character.toString(HexFormat.fromHexDigits(code.group(1)))));
  }

  /** A name that readers would take for hidden, or for a step up, has its start escaped. */
  public static String ofName(String name) {
    return escape(name, name.startsWith("_") || name.startsWith("."));
  }

  /** DuckDB reads a bare {@code null} as no value. */
  static String ofValue(String value) {
    return escape(value, value.equalsIgnoreCase("null"));
  }

  private static String escape(String text, boolean first) {
    StringBuilder spelling = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || RESERVED.indexOf(c) >= 0 || (first && i == 0)) {
        spelling.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
      } else {
        spelling.append(c);
      }
    }
    return spelling.toString();
  }
}
