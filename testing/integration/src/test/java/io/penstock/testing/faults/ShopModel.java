package io.penstock.testing.faults;

import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.Spelling.row;

import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.StoreFixture;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/**
 * Random changes to three related tables, and what applying them one by one leaves. Each Kafka
 * partition has a model of its own, with keys that no other has, since partitions have no order.
 */
final class ShopModel {
  static final List<String> TABLES =
      List.of(
          "CREATE TABLE customers (id int PRIMARY KEY, code int UNIQUE)",
          "CREATE TABLE orders (id int PRIMARY KEY, customer int, amount int CHECK (amount >= 0), FOREIGN KEY (customer) REFERENCES customers (id))",
          "CREATE TABLE notes (n int)",
          "CREATE INDEX notes_by_n ON notes (n)");

  private static final int KEYS_OF_A_PARTITION = 1_000_000;
  private static final int CUSTOMERS = 60;
  private static final int ORDERS = 200;

  /** Finding a refused record is slow, so most that would be refused are not sent. */
  private static final int REFUSED_SENT_ONE_IN = 400;

  /** A change event with no Kafka key, and whether the tables must refuse it. */
  record Event(String json, boolean refused) {}

  private record Order(int customer, int amount) {}

  private final Random random;
  private final int firstKey;
  private final boolean hasConstraints;
  private final Map<Integer, Integer> codes = new HashMap<>();
  private final Map<Integer, Order> orders = new HashMap<>();

  /** With no key, this table shows any record that is applied twice. */
  private final List<Integer> notes = new ArrayList<>();

  /** Tables with no constraints get no change that others would refuse, and no note is deleted. */
  ShopModel(long seed, int partition, boolean hasConstraints) {
    this.hasConstraints = hasConstraints;
    random = new Random(seed * 31 + partition);
    firstKey = partition * KEYS_OF_A_PARTITION;
  }

  static void createPlainTables(StoreFixture store) {
    ColumnSpec id = INT32.named("id", ColumnSpec.Rule.KEY);
    store.createTable("customers", id, INT32.named("code"));
    store.createTable("orders", id, INT32.named("customer"), INT32.named("amount"));
    store.createTable("notes", INT32.named("n"));
  }

  Event next() {
    while (true) {
      Event event =
          switch (random.nextInt(12)) {
            case 0, 1, 2 -> putCustomer(key(CUSTOMERS), key(3 * CUSTOMERS));
            case 3 -> deleteCustomer(key(CUSTOMERS));
            case 4, 5, 6, 7 ->
                putOrder(key(ORDERS), new Order(key(CUSTOMERS), random.nextInt(20) - 1));
            case 8, 9 -> deleteOrder(key(ORDERS));
            default -> changeNotes(key(10));
          };
      if (!event.refused() || (hasConstraints && random.nextInt(REFUSED_SENT_ONE_IN) == 0)) {
        return event;
      }
    }
  }

  /** The rows of each table. */
  Map<String, List<List<String>>> rows() {
    return Map.of(
        "customers", codes.entrySet().stream().map(c -> row(c.getKey(), c.getValue())).toList(),
        "orders",
            orders.entrySet().stream()
                .map(o -> row(o.getKey(), o.getValue().customer(), o.getValue().amount()))
                .toList(),
        "notes", notes.stream().map(n -> row(n)).toList());
  }

  private Event putCustomer(int id, int code) {
    boolean refused = codes.containsValue(code) && !Objects.equals(codes.get(id), code);
    if (!refused) {
      codes.put(id, code);
    }
    return event("customers", "u", "{'id':%d,'code':%d}".formatted(id, code), refused);
  }

  private Event deleteCustomer(int id) {
    boolean refused = orders.values().stream().anyMatch(order -> order.customer() == id);
    if (!refused) {
      codes.remove(id);
    }
    return event("customers", "d", "{'id':" + id + "}", refused);
  }

  private Event putOrder(int id, Order order) {
    boolean refused = order.amount() < 0 || !codes.containsKey(order.customer());
    if (!refused) {
      orders.put(id, order);
    }
    return event(
        "orders",
        "u",
        "{'id':%d,'customer':%d,'amount':%d}".formatted(id, order.customer(), order.amount()),
        refused);
  }

  private Event deleteOrder(int id) {
    orders.remove(id);
    return event("orders", "d", "{'id':" + id + "}", false);
  }

  private Event changeNotes(Integer note) {
    boolean deletes = hasConstraints && random.nextBoolean();
    boolean applies = deletes ? notes.remove(note) : notes.add(note);
    return event("notes", deletes ? "d" : "c", "{'n':" + note + "}", !applies);
  }

  private int key(int choices) {
    return firstKey + random.nextInt(choices);
  }

  private static Event event(String table, String op, String image, boolean refused) {
    String json =
        "{'op':'%s','source':{'table':'%s'},'%s':%s}"
            .formatted(op, table, op.equals("d") ? "before" : "after", image);
    return new Event(json.replace('\'', '"'), refused);
  }
}
