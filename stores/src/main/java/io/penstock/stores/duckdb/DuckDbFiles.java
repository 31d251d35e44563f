package io.penstock.stores.duckdb;

import java.io.File;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.regex.Pattern;
import org.duckdb.DuckDBDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates database files in a format that older releases of DuckDB can open. */
final class DuckDbFiles {
  private static final Logger LOG = LoggerFactory.getLogger(DuckDbFiles.class);

  /**
   * The driver's own default is its newest format. A file keeps the one that it was created with.
   */
  private static final String STORAGE_VERSION = "v1.0.0";

  /** A path that an extension handles, or an option that says how or whether a file is created. */
  private static final Pattern LEFT_TO_THE_DRIVER =
      Pattern.compile(
          "(?is)jdbc:duckdb:\\w{2,}:.*|.*;\\s*(storage_compatibility_version|default_block_size|access_mode|duckdb\\.read_only)\\s*=.*");

  private DuckDbFiles() {}

  /**
   * As an option of the connection, the version would have to be repeated by all other code in the
   * process.
   */
  static synchronized void createIfMissing(String path, String url) {
    if (new File(path).exists() || LEFT_TO_THE_DRIVER.matcher(url).matches()) {
      return;
    }
    try (Connection memory =
            new DuckDBDriver().connect(DuckDbProvider.URL_PREFIX, new Properties());
        Statement statement = memory.createStatement()) {
      statement.execute(
          "ATTACH '%s' AS created (TYPE duckdb, STORAGE_VERSION '%s')"
              .formatted(path.replace("'", "''"), STORAGE_VERSION));
    } catch (SQLException e) {
      LOG.debug("The file could not be created, and opening it will say why", e);
    }
  }
}
