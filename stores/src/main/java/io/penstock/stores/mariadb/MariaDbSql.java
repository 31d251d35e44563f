package io.penstock.stores.mariadb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.store.TableName;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Names and constants, spelled so that they mean the same under every {@code sql_mode}. */
public final class MariaDbSql {
  private static final int MAX_NAME_CHARACTERS = 64;

  private MariaDbSql() {}

  public static String quote(String identifier) {
    return '`' + identifier.replace("`", "``") + '`';
  }

  static String quote(TableName table) {
    return table.spelled(MariaDbSql::quote);
  }

  public static String string(String text) {
    return "_utf8mb4 " + bytes(text.getBytes(UTF_8));
  }

  public static String bytes(byte[] bytes) {
    return "X'" + HexFormat.of().formatHex(bytes) + "'";
  }

  /** Why the server cannot have this name, or null if it can. */
  static @Nullable String nameProblem(String name) {
    if (name.chars().anyMatch(c -> c == 0 || Character.isSurrogate((char) c))) {
      return "the server allows neither NUL nor characters beyond U+FFFF in a name";
    }
    if (name.length() > MAX_NAME_CHARACTERS) {
      return "the name has "
          + name.length()
          + " characters, and the server allows "
          + MAX_NAME_CHARACTERS;
    }
    return name.isEmpty() || Character.isWhitespace(name.charAt(name.length() - 1))
        ? "the name is empty or ends with a space"
        : null;
  }
}
