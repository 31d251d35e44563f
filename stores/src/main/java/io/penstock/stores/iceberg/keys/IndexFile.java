package io.penstock.stores.iceberg.keys;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.store.StoreSettings;
import io.penstock.stores.sql.Drivers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Objects;
import java.util.Properties;
import java.util.function.LongPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A sorted set of entries in a temporary SQLite database. An entry is a key and then eight bytes
 * that locate its row. A statement costs as much as comparing hundreds of keys, so neighbouring
 * entries share a row of the database, called a block, and all work comes in sorted batches.
 */
final class IndexFile implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(IndexFile.class);

  /** A block of this size still fits one page of 4 KiB. */
  private static final int MAX_BLOCK_BYTES = 3950;

  private static final int SPLIT_BLOCK_BYTES = 3200;

  /** Takes the entries that were found. */
  interface Matches {
    void found(int probe, long location);
  }

  /** Its entries are above the bound of the block before it, and not above its own. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared or shared.
  private record Block(long id, byte[] bound, byte[] entries) {}

  private final Path path;
  private final Connection connection;
  private final PreparedStatement select;
  private final PreparedStatement update;
  private final PreparedStatement insert;
  private long size;

  IndexFile(Path folder) throws IOException, SQLException {
    path = Files.createTempFile(folder, "penstock-", ".keys");
    try {
      connection = connect(path);
    } finally {
      // An open file with no name is not left behind even by a kill. Windows must wait for close.
      delete();
    }
    select =
        connection.prepareStatement(
            "SELECT id, bound, entries FROM blocks WHERE bound > ? ORDER BY bound LIMIT 1");
    update = connection.prepareStatement("UPDATE blocks SET entries = ? WHERE id = ?");
    insert = connection.prepareStatement("INSERT INTO blocks (bound, entries) VALUES (?, ?)");
  }

  /** Makes an entry of a key, which is alone in the sink after its length. */
  static void appendLocation(ByteSink key, long location) {
    key.putLong(location);
    key.array()[0] = (byte) (key.array()[0] + Long.BYTES);
  }

  /** The number of entries, those of deleted rows included. */
  long size() {
    return size;
  }

  /** Adds new entries. A block that overflows first drops those that are no longer live. */
  void add(KeyList entries, LongPredicate isLive) throws SQLException {
    int[] order = entries.sorted();
    ByteSink merged = new ByteSink(2 * MAX_BLOCK_BYTES);
    for (int next = 0; next < order.length; ) {
      Block block = blockAfter(entries.get(order[next]));
      byte[] old = block.entries();
      byte[] bound = block.bound();
      int copied = 0;
      merged.truncate(0);
      for (;
          next < order.length && entries.compare(order[next], bound, 0, bound.length) < 0;
          next++) {
        int at = copied;
        while (at < old.length && entries.compare(order[next], old, at + 1, end(old, at)) > 0) {
          at = end(old, at);
        }
        merged.put(old, copied, at - copied);
        entries.copyTo(order[next], merged);
        copied = at;
      }
      merged.put(old, copied, old.length - copied);
      if (merged.size() > MAX_BLOCK_BYTES) {
        keepLive(merged, isLive);
      }
      store(block, merged);
    }
    size += order.length;
    connection.commit();
  }

  /**
   * Finds all entries of some keys.
   *
   * @param probes the numbers of distinct keys, sorted; a match names its index in this array
   */
  void find(KeyList keys, int[] probes, Matches matches) throws SQLException {
    int probe = 0;
    byte[] passed = {};
    while (probe < probes.length) {
      // The entries of one key may go on in the next block.
      boolean goesOn = keys.compare(probes[probe], passed, 0, passed.length) < 0;
      Block block = blockAfter(goesOn ? passed : keys.get(probes[probe]));
      byte[] entries = block.entries();
      passed = block.bound();
      int boundKey = Math.max(1, passed.length - Long.BYTES);
      int at = 0;
      for (; probe < probes.length; probe++) {
        for (; at < entries.length; at = end(entries, at)) {
          int keyEnd = end(entries, at) - Long.BYTES;
          int order = keys.compare(probes[probe], entries, at + 1, keyEnd);
          if (order < 0) {
            break;
          }
          if (order == 0) {
            matches.found(probe, ByteBuffer.wrap(entries).getLong(keyEnd));
          }
        }
        if (keys.compare(probes[probe], passed, 0, boundKey) >= 0) {
          break;
        }
      }
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.debug("Could not close the index {}", path, e);
    }
    delete();
  }

  private static Connection connect(Path path) throws SQLException {
    String url = "jdbc:sqlite:" + path.toUri();
    Connection connection =
        Drivers.find(url, "org.sqlite.JDBC", StoreSettings.URL, StoreSettings.URL)
            .connect(url, new Properties());
    try (Statement statement = connection.createStatement()) {
      // Nothing needs to survive a crash, and a failed write discards the whole index.
      statement.execute("PRAGMA journal_mode = OFF");
      statement.execute("PRAGMA synchronous = OFF");
      statement.execute("PRAGMA locking_mode = EXCLUSIVE");
      statement.execute("PRAGMA cache_size = -512");
      statement.execute(
          "CREATE TABLE blocks (id INTEGER PRIMARY KEY, bound BLOB UNIQUE, entries BLOB)");
      // No key begins with this byte, so every key has a block.
      statement.execute("INSERT INTO blocks (bound, entries) VALUES (x'FF', x'')");
      connection.setAutoCommit(false);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  private void delete() {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      LOG.debug("Could not delete the index {}", path, e);
    }
  }

  private Block blockAfter(byte[] bytes) throws SQLException {
    select.setBytes(1, bytes);
    try (ResultSet row = select.executeQuery()) {
      if (!row.next()) {
        throw new SQLException("The index has lost its last block");
      }
      return new Block(
          row.getLong(1),
          row.getBytes(2),
          Objects.requireNonNullElse(row.getBytes(3), new byte[0]));
    }
  }

  private void keepLive(ByteSink block, LongPredicate isLive) {
    byte[] entries = block.array();
    ByteBuffer locations = ByteBuffer.wrap(entries);
    int kept = 0;
    for (int at = 0; at < block.size(); ) {
      int end = end(entries, at);
      if (isLive.test(locations.getLong(end - Long.BYTES))) {
        System.arraycopy(entries, at, entries, kept, end - at);
        kept += end - at;
      } else {
        size--;
      }
      at = end;
    }
    block.truncate(kept);
  }

  /** If there are too many entries, the first ones go into new blocks of even size. */
  private void store(Block block, ByteSink merged) throws SQLException {
    byte[] entries = merged.array();
    int share = merged.size() / (merged.size() / SPLIT_BLOCK_BYTES + 1);
    int from = 0;
    while (merged.size() - from > MAX_BLOCK_BYTES) {
      int last = from;
      while (end(entries, last) - from < share) {
        last = end(entries, last);
      }
      int to = end(entries, last);
      insert.setBytes(1, Arrays.copyOfRange(entries, last + 1, to));
      insert.setBytes(2, Arrays.copyOfRange(entries, from, to));
      insert.execute();
      from = to;
    }
    update.setBytes(1, Arrays.copyOfRange(entries, from, merged.size()));
    update.setLong(2, block.id());
    update.execute();
  }

  private static int end(byte[] entries, int at) {
    return at + 1 + entries[at];
  }
}
