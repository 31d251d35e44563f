package io.penstock.testing.servers;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A shop's database, as SQL: its tables, and seeded writes for a PostgreSQL source. No write fails,
 * whatever came before it, though many find no row.
 */
public final class Shop {
  /** The column types in which the servers differ. */
  public enum Dialect {
    POSTGRES("text", "bytea", "timestamp"),
    MARIADB("mediumtext", "mediumblob", "datetime(6)");

    private final String text;
    private final String bytes;
    private final String timestamp;

    Dialect(String text, String bytes, String timestamp) {
      this.text = text;
      this.bytes = bytes;
      this.timestamp = timestamp;
    }
  }

  public static final List<String> TABLES =
      List.of(
          "customers",
          "addresses",
          "categories",
          "products",
          "orders",
          "items",
          "invoices",
          "shipments",
          "carts",
          "visits");

  private static final String OF_CUSTOMER =
      "FOREIGN KEY (customer) REFERENCES customers (id) ON DELETE CASCADE ON UPDATE CASCADE";
  private static final String OF_ORDER =
      "FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE";

  private final Random random;
  private final int keys;

  /** With few {@code keys} for each table, rows are often deleted and inserted again. */
  public Shop(long seed, int keys) {
    this.random = new Random(seed);
    this.keys = keys;
  }

  public static List<String> sourceSchema() {
    List<String> schema = commonTables(Dialect.POSTGRES);
    schema.addAll(byDueDate("invoices", "total decimal(12,2)", Dialect.POSTGRES));
    schema.add("CREATE TABLE shipments (id int PRIMARY KEY, due date NOT NULL, state varchar(20))");
    schema.add("ALTER TABLE visits REPLICA IDENTITY FULL");
    return schema;
  }

  /** As the source's, but shipments are partitioned too, so their key is not the source's. */
  public static List<String> mirrorSchema(Dialect dialect) {
    List<String> schema = commonTables(dialect);
    schema.addAll(byDueDate("invoices", "total decimal(12,2)", dialect));
    schema.addAll(byDueDate("shipments", "state varchar(20)", dialect));
    return schema;
  }

  /** Adds two columns, renames {@code customers.name} to {@code full_name}, and widens a column. */
  public static List<String> schemaChanges() {
    return List.of(
        "ALTER TABLE orders ADD COLUMN coupon varchar(20), ADD COLUMN paid date",
        "UPDATE orders SET coupon = 'c' || id, paid = date '1969-12-01' + id WHERE id % 2 = 0",
        "ALTER TABLE customers RENAME COLUMN name TO full_name",
        "ALTER TABLE items ALTER COLUMN qty TYPE bigint",
        "UPDATE items SET qty = qty + 5000000000 WHERE line = 1");
  }

  /** Rows for every table, parents first. */
  public List<String> inserts(int perTable) {
    List<String> inserts = new ArrayList<>();
    for (int table = 0; table < TABLES.size(); table++) {
      for (int i = 0; i < perTable; i++) {
        inserts.add(insertInto(TABLES.get(table)));
      }
    }
    return inserts;
  }

  public List<String> writes(int count) {
    List<String> writes = new ArrayList<>();
    while (writes.size() < count) {
      String table = TABLES.get(random.nextInt(TABLES.size()));
      int choice = random.nextInt(20);
      writes.add(choice < 13 ? insertInto(table) : choice < 18 ? update(table) : deleteFrom(table));
    }
    return writes;
  }

  private static List<String> commonTables(Dialect in) {
    return new ArrayList<>(
        List.of(
            "CREATE TABLE customers (id int PRIMARY KEY, email varchar(40) NOT NULL UNIQUE, name varchar(40), tier varchar(10) DEFAULT 'basic')",
            "CREATE TABLE addresses (id int PRIMARY KEY, customer int NOT NULL, place point, %s)"
                .formatted(OF_CUSTOMER),
            "CREATE TABLE categories (id int PRIMARY KEY, parent int, label varchar(20), FOREIGN KEY (parent) REFERENCES categories (id) ON DELETE SET NULL)",
            "CREATE TABLE products (id int PRIMARY KEY, sku int NOT NULL UNIQUE, category int, price decimal(10,2) NOT NULL, description %s, picture %s, FOREIGN KEY (category) REFERENCES categories (id) ON DELETE SET NULL)"
                .formatted(in.text, in.bytes),
            "CREATE TABLE orders (id int PRIMARY KEY, customer int NOT NULL, placed %s NOT NULL, %s)"
                .formatted(in.timestamp, OF_CUSTOMER),
            "CREATE TABLE items (order_id int, line int, product int NOT NULL, qty int NOT NULL, PRIMARY KEY (order_id, line), %s, FOREIGN KEY (product) REFERENCES products (id) ON DELETE CASCADE)"
                .formatted(OF_ORDER),
            "CREATE TABLE carts (id int PRIMARY KEY, customer int NOT NULL, size int, %s)"
                .formatted(OF_CUSTOMER),
            "CREATE TABLE visits (page varchar(20), day date, seconds int)"));
  }

  private static List<String> byDueDate(String table, String column, Dialect in) {
    String create =
        "CREATE TABLE %s (id int, due date, %s, PRIMARY KEY (id, due)) PARTITION BY RANGE "
            .formatted(table, column);
    if (in == Dialect.MARIADB) {
      return List.of(
          create
              + "COLUMNS (due) (PARTITION early VALUES LESS THAN ('2025-01-01'), PARTITION late VALUES LESS THAN (MAXVALUE))");
    }
    String part = "CREATE TABLE %s_%s PARTITION OF %1$s FOR VALUES FROM (%s) TO (%s)";
    return List.of(
        create + "(due)",
        part.formatted(table, "early", "MINVALUE", "'2025-01-01'"),
        part.formatted(table, "late", "'2025-01-01'", "MAXVALUE"));
  }

  private String insertInto(String table) {
    int id = key();
    String rows =
        switch (table) {
          case "customers" -> "SELECT %d, %s, %s, %s".formatted(id, email(), word(), word());
          case "addresses" -> "SELECT %d, id, %s %s".formatted(id, point(), from("customers"));
          case "categories" ->
              "SELECT %d, (SELECT id %s), %s".formatted(id, from("categories"), word());
          case "products" ->
              "SELECT %d, %d, (SELECT id %s), %s, %s, decode(%s, 'hex')"
                  .formatted(id, sku(), from("categories"), amount(), largeText(), largeText());
          case "orders" -> "SELECT %d, id, %s %s".formatted(id, time(), from("customers"));
          case "items" ->
              "SELECT o.id, %d, p.id, %d FROM (SELECT id %s) o, (SELECT id %s) p"
                  .formatted(random.nextInt(3), key(), from("orders"), from("products"));
          case "invoices" -> "SELECT %d, %s, %s".formatted(id, day(), amount());
          case "shipments" -> "SELECT %d, %s, %s".formatted(id, day(), word());
          case "carts" -> "SELECT %d, id, %d %s".formatted(id, key(), from("customers"));
          default -> "SELECT %s, %s, nullif(%d, 0)".formatted(word(), day(), random.nextInt(2));
        };
    return "INSERT INTO %s %s ON CONFLICT DO NOTHING".formatted(table, rows);
  }

  private String update(String table) {
    String change =
        switch (table) {
          case "customers" ->
              switch (random.nextInt(3)) {
                case 0 -> setIfFree(table, "id", String.valueOf(key()));
                case 1 -> setIfFree(table, "email", email());
                default -> "tier = " + word() + " WHERE true";
              };
          case "addresses" -> "place = " + point() + " WHERE true";
          case "categories" -> "parent = (SELECT id " + from(table) + ") WHERE true";
          case "products" ->
              random.nextBoolean()
                  ? "price = " + amount() + " WHERE true"
                  : setIfFree(table, "sku", String.valueOf(sku()));
          case "orders" -> "placed = " + time() + " WHERE true";
          case "items" -> "qty = qty + 1 WHERE true";
          case "invoices" -> setIfFree(table, "due", day());
          case "shipments" -> "due = " + day() + " WHERE true";
          case "carts" -> "size = size + 1 WHERE true";
          default -> "seconds = " + random.nextInt(2) + " WHERE true";
        };
    return "UPDATE %s SET %s AND %s".formatted(table, change, someRows(table));
  }

  private String deleteFrom(String table) {
    boolean truncates = table.equals("carts") && random.nextInt(3) == 0;
    return truncates ? "TRUNCATE carts" : "DELETE FROM " + table + " WHERE " + someRows(table);
  }

  /** In the table with no key this is one row, of perhaps several that are equal. */
  private String someRows(String table) {
    return switch (table) {
      case "visits" -> "ctid = (SELECT min(ctid) FROM visits WHERE day = " + day() + ")";
      case "items" -> "order_id = " + key();
      case "invoices" ->
          "(id, due) = (SELECT id, due FROM invoices WHERE id >= %d ORDER BY 1, 2 LIMIT 1)"
              .formatted(key());
      default -> "id = " + key();
    };
  }

  private static String setIfFree(String table, String column, String value) {
    return "%s = %s WHERE NOT EXISTS (SELECT 1 FROM %s other WHERE other.%1$s = %2$s%s)"
        .formatted(
            column, value, table, table.equals("invoices") ? " AND other.id = invoices.id" : "");
  }

  private String from(String table) {
    return "FROM %s WHERE id >= %d ORDER BY id LIMIT 1".formatted(table, key());
  }

  private int key() {
    return random.nextInt(keys);
  }

  private int sku() {
    return random.nextInt(2 * keys);
  }

  private String email() {
    return "'user" + random.nextInt(2 * keys) + "@example.com'";
  }

  private String word() {
    List<String> words = List.of("NULL", "''", "'basic'", "'Zürich'", "'it''s'");
    return words.get(random.nextInt(words.size()));
  }

  private String amount() {
    return (random.nextInt(2_000_000) - 1000) + " / 100.0";
  }

  private String point() {
    return "point(%s, %s)".formatted(random.nextInt(720) / 4.0, -random.nextInt(720) / 8.0);
  }

  private String day() {
    return "date '2024-12-29' + " + random.nextInt(6);
  }

  private String time() {
    return "timestamp '2025-01-01' + interval '1 microsecond' * " + random.nextInt();
  }

  /** Digests do not compress, so PostgreSQL stores this apart from its row. */
  private String largeText() {
    return "(SELECT string_agg(md5((i + %d)::text), '') FROM generate_series(1, 500) i)"
        .formatted(key());
  }
}
