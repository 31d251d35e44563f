package io.penstock.testing.faults;

import java.util.Random;

/**
 * Seeded transactions and schema changes. Each update adds one to its row's {@code n}, and each
 * transaction adds rows to {@code ledger}.
 */
final class LogWrites {
  private static final int KEYS = 3000;
  private static final String LARGE =
      "repeat(md5(id::text), CASE id % 5 WHEN 0 THEN 100 ELSE 1 END)";

  private final Random random;
  private int nextKey = KEYS;
  private int transactions;
  private int schemaChanges;
  private int column = 1;

  LogWrites(long seed) {
    random = new Random(seed);
  }

  static String tables() {
    return """
        CREATE TABLE ledger (id bigserial PRIMARY KEY, n int NOT NULL DEFAULT 0, at timestamptz DEFAULT now());
        CREATE TABLE accounts (id int PRIMARY KEY, n int NOT NULL DEFAULT 0, price numeric(9,2), body text);
        ALTER TABLE accounts ALTER body SET STORAGE EXTERNAL;
        CREATE TABLE orders (id int PRIMARY KEY, n int NOT NULL DEFAULT 0) PARTITION BY RANGE (id);
        CREATE TABLE orders_old PARTITION OF orders FOR VALUES FROM (0) TO (%1$s);
        CREATE TABLE orders_new PARTITION OF orders FOR VALUES FROM (%1$s) TO (MAXVALUE);
        CREATE TABLE visits (id int, n int NOT NULL DEFAULT 0);
        ALTER TABLE visits REPLICA IDENTITY FULL;
        INSERT INTO ledger SELECT FROM generate_series(1, 5 * %1$s);
        INSERT INTO accounts SELECT id, 0, id / 7.0, %2$s FROM generate_series(0, %1$s - 1) id;
        INSERT INTO orders SELECT generate_series(0, %1$s - 1);
        INSERT INTO visits SELECT generate_series(1, 100);
        ANALYZE
        """
        .formatted(KEYS, LARGE);
  }

  /** The statements of the next transaction, which changes at least so many rows. */
  String next(int rows) {
    StringBuilder sql = new StringBuilder();
    sql.append("INSERT INTO ledger SELECT FROM generate_series(1, %s);".formatted(rows));
    for (int i = 0; i < 5; i++) {
      sql.append(change()).append(';');
    }
    return ++transactions % 25 == 0 ? sql + schemaChange() : sql.toString();
  }

  private String change() {
    String table = random.nextBoolean() ? "accounts" : "orders";
    int key = random.nextInt(nextKey);
    return switch (random.nextInt(8)) {
      case 0 -> "INSERT INTO %s (id) VALUES (%s) ON CONFLICT DO NOTHING".formatted(table, key);
      case 1 -> "DELETE FROM %s WHERE id = %s".formatted(table, key);
      // The second change of key leaves no row from which to fetch the first one's large value.
      case 2 ->
          "UPDATE %1$s SET id = %3$s WHERE id = %2$s; UPDATE %1$s SET id = %4$s WHERE id = %3$s"
              .formatted(table, key, newKey(), newKey());
      case 3 ->
          "UPDATE accounts SET n = n + 1, body = repeat('%s', 3000) WHERE id = %s"
              .formatted(random.nextInt(10), key);
      case 4 ->
          "INSERT INTO visits VALUES (%s); UPDATE visits SET n = n + 1 WHERE id = %s; DELETE FROM visits WHERE id = %s"
              .formatted(newKey(), random.nextInt(nextKey), key);
      case 5 ->
          "SAVEPOINT undone; DELETE FROM %s WHERE id < 20; ROLLBACK TO undone".formatted(table);
      default ->
          "UPDATE %s SET n = n + 1 WHERE id BETWEEN %s AND %s".formatted(table, key, key + 10);
    };
  }

  private int newKey() {
    return nextKey++;
  }

  /** Each also works if the transaction with the one before it was lost in a crash. */
  private String schemaChange() {
    String added = "ALTER TABLE accounts ADD IF NOT EXISTS c%s int DEFAULT 7;".formatted(column);
    return switch (schemaChanges++ % 6) {
      case 0 -> added;
      case 1 ->
          "CREATE TABLE late%s AS SELECT id, n FROM orders; ALTER TABLE late%1$s ADD PRIMARY KEY (id)"
              .formatted(column);
      case 2 ->
          added + "ALTER TABLE accounts ALTER c%1$s TYPE bigint USING c%1$s + id".formatted(column);
      case 3 -> "TRUNCATE visits; INSERT INTO visits VALUES (1)";
      case 4 ->
          "ALTER TABLE orders ADD c%1$s text; UPDATE orders SET n = n + 1, c%1$s = 'é' WHERE id %% 50 = 0"
              .formatted(column);
      default ->
          "ALTER TABLE accounts DROP IF EXISTS c%s; ALTER TABLE orders DROP IF EXISTS c%s"
              .formatted(column - 1, column++ - 1);
    };
  }
}
