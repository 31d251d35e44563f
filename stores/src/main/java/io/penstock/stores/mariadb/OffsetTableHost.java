package io.penstock.stores.mariadb;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.stores.sql.OffsetTable;
import java.util.Collection;
import java.util.List;

/** The state table in InnoDB, with names that differ whenever their bytes do. */
final class OffsetTableHost implements OffsetTable.Host {
  private final Session session;
  private final NamedLocks locks;
  private final int claimWaitMillis;

  OffsetTableHost(Session session, NamedLocks locks, int claimWaitMillis) {
    this.session = session;
    this.locks = locks;
    this.claimWaitMillis = claimWaitMillis;
  }

  @Override
  public boolean exists(TableName table) {
    MariaDbCatalog.Entry entry = new MariaDbCatalog(session).find(table);
    if (entry != null && !entry.isTransactional()) {
      throw FatalException.ofSetting(
          StoreSettings.OFFSETS_TABLE,
          "The state table has no transactions. Run: ALTER TABLE "
              + quote(table)
              + " ENGINE=InnoDB;");
    }
    return entry != null;
  }

  @Override
  public void create(TableName table, String statement) {
    session.connection().execute(statement);
  }

  /** The server checks the grants for a statement when it is prepared. */
  @Override
  public void checkAccess(TableName table, String createStatement) {
    boolean found = exists(table);
    List<String> statements =
        found
            ? List.of(
                "INSERT INTO " + quote(table) + " (epoch) VALUES (0)",
                "UPDATE " + quote(table) + " SET epoch = epoch")
            : List.of(createStatement);
    try {
      for (String sql : statements) {
        session.connection().execute("SET @penstock = " + MariaDbSql.string(sql));
        session
            .connection()
            .execute("PREPARE penstock FROM @penstock; DEALLOCATE PREPARE penstock");
      }
    } catch (OutageException e) {
      // Where nothing can be prepared, a missing grant shows at the first claim.
      if (!MariaDbErrors.isOutOfStatements(e.getCause())) {
        throw e;
      }
    } catch (FatalException e) {
      if (!MariaDbErrors.isDenied(e.getCause())) {
        throw e;
      }
      String account =
          session.connection().query("SELECT CURRENT_USER()", row -> row.getString(1)).get(0);
      int at = account.lastIndexOf('@');
      String grantee =
          MariaDbSql.quote(account.substring(0, at))
              + "@"
              + MariaDbSql.quote(account.substring(at + 1));
      throw FatalException.ofSetting(
          StoreSettings.OFFSETS_TABLE,
          "User %s cannot %s the state table %s. Have an administrator run: %sGRANT SELECT, INSERT, UPDATE ON %s TO %s;"
              .formatted(
                  grantee,
                  found ? "use" : "create",
                  table,
                  found ? "" : createStatement + "; ",
                  quote(table),
                  grantee));
    }
  }

  @Override
  public void beginExclusive(Collection<SourceId> sources) {
    locks.takeOver(sources, claimWaitMillis);
    session.connection().begin();
  }

  @Override
  public void endExclusive() {
    locks.releaseAll();
  }

  @Override
  public String quote(TableName table) {
    return MariaDbSql.quote(session.resolve(table));
  }

  @Override
  public String createStatement(TableName table) {
    return "CREATE TABLE IF NOT EXISTS %s %s ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARACTER SET utf8mb4 COLLATE %s"
        .formatted(
            quote(table),
            OffsetTable.definition("varchar(255)", "integer", "bigint", "mediumtext"),
            session.exactCollation());
  }
}
