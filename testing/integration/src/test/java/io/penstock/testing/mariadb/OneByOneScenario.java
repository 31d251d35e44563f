package io.penstock.testing.mariadb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.SinkScenario;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Spans that are long enough for every fast path end like a twin table, to which the server applies
 * each record alone with a plain statement.
 */
public abstract class OneByOneScenario extends SinkScenario<MariaDbFixture> {
  private static final String KEY = "id INT PRIMARY KEY, code INT";
  private static final String CONSTRAINED =
      KEY + " UNIQUE, CHECK (v >= 0), FOREIGN KEY (p) REFERENCES parent (id)";
  private static final String CHILD =
      "CREATE TABLE @_more (id INT PRIMARY KEY, ref INT, FOREIGN KEY (ref) REFERENCES @ (%s) %s)";
  private static final String CHILDREN = "INSERT INTO @_more SELECT id, id FROM parent";
  private static final int KEYS = 2500;
  private static final int PARENTS = 40;
  private static final Set<Integer> REFUSALS = Set.of(1062, 1366, 1451, 1452, 3819, 4025);

  /** A table, in which @ stands for its name, and how it is written. */
  enum Variant {
    KEY_ONLY("upsert", KEY),
    CHECKED("upsert", KEY + ", CHECK (v >= 0)"),
    CONSTRAINTS("upsert", CONSTRAINED),
    INSERTS("insert", CONSTRAINED),
    IGNORES("ignore", CONSTRAINED),
    UPDATES("update", CONSTRAINED),
    VERSIONS("upsert", CONSTRAINED),
    LEAST_GRANTS("upsert", CONSTRAINED),
    /** Keys and codes that differ in case or trailing spaces are equal. */
    COLLATIONS(
        "upsert",
        "id VARCHAR(9) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci PRIMARY KEY, code CHAR(9) CHARACTER SET latin1 UNIQUE"),
    PREFIX_INDEX("upsert", "id INT PRIMARY KEY, code VARCHAR(9), UNIQUE (code(6))"),
    /** No update may use up a number. */
    SURROGATE_KEY(
        "upsert", "serial SMALLINT AUTO_INCREMENT PRIMARY KEY, id INT NOT NULL UNIQUE, code INT"),
    CASCADE("upsert", KEY, CHILD.formatted("id", "ON DELETE CASCADE"), CHILDREN),
    RESTRICTED_CODE("upsert", KEY + " UNIQUE", CHILD.formatted("code", ""), CHILDREN),
    /** The user has every grant on the table, but is not shown its child. */
    HIDDEN_CHILD("upsert", KEY + " UNIQUE", CHILD.formatted("code", "ON DELETE CASCADE"), CHILDREN),
    /** The user has the least grants. */
    TRIGGERS(
        "upsert",
        KEY,
        "CREATE TABLE @_more (id INT AUTO_INCREMENT PRIMARY KEY, ref INT)",
        "CREATE TRIGGER @_updated AFTER UPDATE ON @ FOR EACH ROW INSERT INTO @_more (ref) VALUES (NEW.v)");

    final String mode;
    final String keys;
    final String more;

    Variant(String mode, String keys, String... more) {
      this.mode = mode;
      this.keys = keys;
      this.more = String.join("\n", more);
    }
  }

  private final List<Long> refused = new ArrayList<>();
  private Variant variant;
  private Random random;
  private Statement twin;
  private long offset;

  protected OneByOneScenario(MariaDbFixture store) {
    super(store);
  }

  @ParameterizedTest
  @EnumSource
  void endsLikeTheTwin(Variant chosen) throws SQLException {
    variant = chosen;
    random = new Random(Long.getLong("seed", 1) + chosen.name().hashCode());
    createTables();
    configure();
    try (Connection connection =
        store.database().connect("&sessionVariables=sql_mode='STRICT_ALL_TABLES'")) {
      connection.setAutoCommit(false);
      twin = connection.createStatement();
      produceAndLoad(1800, Mix.WHOLE_ROWS);
      produceAndLoad(1300, random.nextBoolean() ? Mix.PARTIAL_ROWS : Mix.DELETES);
      produceAndLoad(700, Mix.ALL);
    }
  }

  @Test
  void foldsAwayNoTextThatACheckCannotTakeForANumber() {
    store.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9) CHARACTER SET utf8mb4 CHECK (v > 0))");
    produce("{'id':1,'v':'1x'}");
    range(1, 40).forEach(v -> produce("{'id':1,'v':'" + v + "'}"));

    sink.set("insert.mode", "upsert").set("commit.interval.ms", NEVER).tolerateErrors().load();

    assertThat(sink.deadLetters().offsets()).containsExactly(0L);
    assertThat(store.values("SELECT v FROM t")).containsExactly("39");
  }

  private enum Mix {
    WHOLE_ROWS,
    PARTIAL_ROWS,
    DELETES,
    /** Only this has rows that are made to be refused. */
    ALL
  }

  private void createTables() {
    store.execute("CREATE TABLE parent (id INT PRIMARY KEY)");
    store.execute(
        range(0, PARENTS).stream()
            .map(id -> "(" + id + ")")
            .collect(joining(",", "INSERT INTO parent VALUES ", "")));
    for (String table : List.of("t", "twin")) {
      store.execute(
          "CREATE TABLE %s (p INT, v INT DEFAULT 5, version INT, %s)"
              .formatted(table, variant.keys),
          "INSERT INTO %s (id, code) SELECT id, id FROM parent".formatted(table));
      variant.more.lines().forEach(sql -> store.execute(sql.replace("@", table)));
    }
  }

  private void configure() {
    sink.set("insert.mode", variant.mode).set("commit.interval.ms", 300).tolerateErrors();
    if (variant != Variant.INSERTS) {
      sink.set("pk.mode", "record_key")
          .set("delete.enabled", true)
          .set("key.format", "json")
          .set("key.converter", "org.apache.kafka.connect.converters.ByteArrayConverter");
    }
    if (variant == Variant.VERSIONS) {
      sink.set("version.column", "version").set("version.delete.enabled", true);
    }
    if (Set.of(Variant.LEAST_GRANTS, Variant.HIDDEN_CHILD, Variant.TRIGGERS).contains(variant)) {
      sink.validate();
      sink.load();
      sink.set(
          store.newUser(
              variant == Variant.HIDDEN_CHILD ? "ALL" : "SELECT, INSERT, UPDATE, DELETE"));
      store.execute(
          "GRANT CREATE, SELECT, INSERT, UPDATE ON penstock_offsets TO " + store.database().name());
    }
    if (variant == Variant.HIDDEN_CHILD) {
      store.execute("GRANT CREATE TEMPORARY TABLES ON * TO " + store.database().name());
    }
  }

  private void produceAndLoad(int records, Mix mix) throws SQLException {
    for (int i = 0; i < records; i++, offset++) {
      Map<String, Object> row = randomRow(mix);
      boolean deletes =
          variant != Variant.INSERTS
              && (mix == Mix.DELETES || (mix == Mix.ALL && random.nextInt(5) == 0));
      produceKeyed(
          "{'id':" + literal(row.get("id")) + "}",
          deletes
              ? null
              : row.keySet().stream()
                  .map(name -> "'" + name + "':" + literal(row.get(name)))
                  .collect(joining(",", "{", "}")));
      try {
        applyToTwin(row, deletes);
      } catch (SQLException e) {
        assertThat(e.getErrorCode()).as(e.getMessage()).isIn(REFUSALS);
        refused.add(offset);
      }
    }
    twin.getConnection().commit();
    sink.load();

    assertThat(sink.deadLetters().offsets().stream().distinct().sorted()).isEqualTo(refused);
    assertSame("SELECT id, code, p, v, version FROM @ ORDER BY id");
    if (variant == Variant.SURROGATE_KEY) {
      // A key that is deleted and inserted again may get its number after later keys.
      if (mix == Mix.WHOLE_ROWS) {
        assertSame("SELECT id FROM @ ORDER BY serial");
      }
      assertThat(store.values("SELECT 1 FROM t WHERE serial > (SELECT MAX(serial) FROM twin)"))
          .isEmpty();
    }
    if (!variant.more.isEmpty()) {
      assertSame("SELECT ref FROM @_more ORDER BY id");
    }
  }

  private Map<String, Object> randomRow(Mix mix) {
    boolean faulty = mix == Mix.ALL && random.nextInt(12) == 0;
    int first = mix == Mix.ALL ? 0 : PARENTS;
    int id = first + random.nextInt(random.nextInt(3) == 0 ? 60 : KEYS);
    if (variant == Variant.INSERTS && !(faulty && random.nextBoolean())) {
      id = PARENTS + (int) offset;
    }
    // A code that is its own row's id collides with no other.
    int code = faulty ? random.nextInt(80) : id + (random.nextInt(4) == 0 ? 10_000 : 0);
    Map<String, Object> row = new LinkedHashMap<>();
    row.put("id", variant == Variant.COLLATIONS ? spelling(id) : id);
    row.put("version", (int) offset / 50 + random.nextInt(9));
    if (mix != Mix.PARTIAL_ROWS && (mix != Mix.ALL || random.nextInt(4) > 0)) {
      row.put(
          "code",
          switch (variant) {
            case COLLATIONS -> faulty && code < 5 ? "語" : spelling(code);
            case PREFIX_INDEX -> "%06d%d".formatted(code, random.nextInt(9));
            default -> code;
          });
      row.put("p", random.nextInt(9) == 0 ? null : random.nextInt(faulty ? 2 * PARENTS : PARENTS));
    }
    row.put("v", random.nextInt(faulty ? 4 : 1000) - (faulty ? 1 : 0));
    return row;
  }

  /** The server pads a CHAR of nine characters, and Penstock refuses any other trailing spaces. */
  private String spelling(int number) {
    String text = (random.nextBoolean() ? "k" : "K") + number;
    return random.nextBoolean() ? text : "%-9s".formatted(text);
  }

  private void applyToTwin(Map<String, Object> row, boolean deletes) throws SQLException {
    String where = " WHERE id = " + literal(row.get("id"));
    if (deletes) {
      twin.execute("DELETE FROM twin" + where);
    } else if (variant == Variant.INSERTS
        || !twin.executeQuery("SELECT 1 FROM twin" + where).next()) {
      if (variant != Variant.UPDATES) {
        twin.execute("INSERT INTO twin SET " + assignments(row, ""));
      }
    } else if (variant != Variant.IGNORES) {
      String newer =
          variant == Variant.VERSIONS ? " AND COALESCE(version, -1) < " + row.get("version") : "";
      twin.execute("UPDATE twin SET " + assignments(row, "id") + where + newer);
    }
  }

  private void assertSame(String query) {
    assertThat(store.query(query.replace("@", "t")))
        .isEqualTo(store.query(query.replace("@", "twin")));
  }

  private static String assignments(Map<String, Object> row, String except) {
    return row.keySet().stream()
        .filter(name -> !name.equals(except))
        .map(name -> name + " = " + literal(row.get(name)))
        .collect(joining(", "));
  }

  private static String literal(Object value) {
    return value instanceof String ? "'" + value + "'" : String.valueOf(value);
  }
}
