package io.penstock.stores.mariadb;

import io.penstock.spi.store.TableName;
import io.penstock.spi.store.screen.Constraint;
import io.penstock.spi.store.screen.TableConstraints;
import io.penstock.spi.store.screen.TableConstraints.OnDelete;
import io.penstock.spi.store.screen.TableConstraints.Referrers;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.mariadb.MariaDbCatalog.Attribute;
import io.penstock.stores.mariadb.MariaDbTable.UniqueIndex;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads from a table's definition what the server does to a row besides storing it. */
final class ConstraintReader {
  private static final Pattern CHECK = Pattern.compile("(?:CONSTRAINT )?(`_*`).* CHECK (\\(.*\\))");
  private static final Pattern FOREIGN_KEY =
      Pattern.compile(
          "CONSTRAINT (`_*`) FOREIGN KEY \\((.*?)\\) REFERENCES (\\S+) \\((.*?)\\)(.*)");
  private static final Pattern INDEX =
      Pattern.compile("(?:PRIMARY KEY|(?:UNIQUE )?KEY `_*`) (\\(.*\\)).*");

  /** Other operations may depend on the time or the session, or not be allowed to the user. */
  private static final Pattern SIMPLE_CONDITION =
      Pattern.compile(
          "(?i)(?:[-+*<>=!(),.\\d ]|`_*`|(?:_\\w+)?'_*'|\\b(?:and|or|xor|not|in|between|is|null|true|false|like|case|when|then|else|end"
              + "|abs|coalesce|ifnull|char_length|octet_length|length|lcase|ucase|lower|upper|trim)\\b)*+");

  /** So many texts of any length fit in half a page, which is the most that InnoDB gives a row. */
  private static final int SURELY_FITTING_TEXTS = 30;

  /**
   * What a write to a table involves.
   *
   * @param hasTriggers also if they may be hidden, or if the table keeps the history of its rows
   * @param mayTriggerBeforeInsert whether a trigger may see an insert that turns into an update
   * @param checksNewRows whether an insert may be refused for more than its values' types
   * @param hasForeignKeys whether an active one may lead from or to the table
   * @param checkedColumns the names of the columns in each check constraint, by its name
   */
  record Rules(
      boolean hasTriggers,
      boolean mayTriggerBeforeInsert,
      boolean checksNewRows,
      boolean checksValues,
      boolean hasForeignKeys,
      Map<String, List<String>> checkedColumns,
      @Nullable TableConstraints constraints) {}

  private final Session session;
  private final TableName table;
  private final MariaDbCatalog.Entry entry;
  private final List<Attribute> attributes;
  private final List<DefinitionLine> lines;

  /** The table is given with its database. */
  ConstraintReader(Session session, TableName table, MariaDbCatalog.Entry entry) {
    this.session = session;
    this.table = table;
    this.entry = entry;
    this.attributes = entry.attributes();
    this.lines = DefinitionLine.allOf(entry.definition());
  }

  /** Whether one of the table's own foreign keys cascades or sets a value. */
  boolean hasActingKeys() {
    return matches(FOREIGN_KEY).anyMatch(key -> key.get(4).shape().matches(".*(CASCADE|SET ).*"));
  }

  static boolean anyRunsBefore(List<String> triggers) {
    return triggers.stream().anyMatch(trigger -> trigger.startsWith("BEFORE"));
  }

  /** Takes the timing and event of each trigger that the user can see, such as BEFORE INSERT. */
  Rules read(List<String> triggers, boolean suspendsForeignKeys) {
    boolean hidden = entry.definition().isEmpty();
    boolean mayHideTriggers = hidden || !session.seesTriggersOf(table);
    boolean hasTriggers = mayHideTriggers || !triggers.isEmpty() || mentions("SYSTEM VERSIONING");
    List<Constraint.Check> checks = matches(CHECK).map(this::toCheck).toList();
    boolean computes = mentions(" GENERATED ALWAYS ") || mentions("PARTITION BY ");
    boolean hasOtherChecks =
        hasTriggers || computes || mayRefuseValues() || !checks.stream().allMatch(this::isTestable);
    boolean keysAreActive = !suspendsForeignKeys && session.checksForeignKeys();
    List<List<DefinitionLine>> foreignKeys =
        keysAreActive ? matches(FOREIGN_KEY).toList() : List.of();
    Referrers referrers = keysAreActive ? referrers() : Referrers.NONE;

    List<Constraint> constraints =
        new ArrayList<>(checks.stream().filter(this::isTestable).toList());
    entry.uniqueIndexes().stream()
        .sorted(Comparator.comparing(index -> !index.isPrimary()))
        .map(ConstraintReader::toUnique)
        .forEach(constraints::add);
    foreignKeys.stream().map(this::toReference).forEach(constraints::add);
    boolean screenable =
        !hasTriggers
            && entry.isTransactional()
            && constraints.stream().allMatch(this::isStageable)
            && session.grants().allowInDatabase("CREATE TEMPORARY TABLES", table)
            && Stream.concat(Stream.of(table), foreignKeys.stream().map(this::parentOf))
                .allMatch(read -> session.grants().allow("SELECT", read));
    return new Rules(
        hasTriggers,
        mayHideTriggers || triggers.contains("BEFORE INSERT"),
        hidden
            || anyRunsBefore(triggers)
            || computes
            || checks.stream().anyMatch(check -> !check.condition().startsWith("(json_valid(")),
        hasOtherChecks || !checks.isEmpty(),
        !foreignKeys.isEmpty() || !referrers.equals(Referrers.NONE),
        matches(CHECK)
            .collect(
                Collectors.toMap(
                    check -> check.get(0).names().get(0),
                    check -> check.get(1).names().stream().distinct().toList(),
                    (first, second) -> first)),
        screenable
            ? new TableConstraints(
                session.identify(table),
                constraints,
                hasOtherChecks,
                columnsWhere(Attribute::drawsNumbers),
                referrers)
            : null);
  }

  /** A foreign key can refer to any indexed columns, and its table may be hidden from the user. */
  private Referrers referrers() {
    IncomingKeys.Keys keys = session.incomingKeys().of(table);
    if (keys == null) {
      Set<String> indexed =
          matches(INDEX)
              .flatMap(index -> index.get(0).names().stream())
              .collect(Collectors.toSet());
      return new Referrers(
          columnsWhere(column -> indexed.contains(column.name())), OnDelete.UNKNOWN, Set.of());
    }
    return new Referrers(
        columnsWhere(column -> keys.columns().contains(column.name().toLowerCase(Locale.ROOT))),
        keys.act() ? OnDelete.UNKNOWN : OnDelete.RESTRICTS,
        Set.of());
  }

  private boolean mayRefuseValues() {
    long texts =
        attributes.stream()
            .filter(
                column ->
                    Set.of(TypeKind.TEXT, TypeKind.BYTES).contains(column.type().logical().kind()))
            .count();
    return attributes.stream()
            .anyMatch(column -> !column.type().takesAllCheckedValues(column.collation()))
        || texts > SURELY_FITTING_TEXTS
        || mentions("ROW_FORMAT=COMP")
        || mentions("ROW_FORMAT=REDUNDANT");
  }

  /** The definition shows a character beyond U+FFFF as a question mark. */
  private boolean isTestable(Constraint.Check check) {
    return session.enforcesChecks()
        && check.condition().chars().allMatch(c -> c <= '~' && c != '?')
        && SIMPLE_CONDITION
            .matcher(DefinitionLine.allOf(check.condition()).get(0).shape())
            .matches()
        && isStageable(check);
  }

  /** Whether its columns hold just what a record brings, in types that can be declared again. */
  private boolean isStageable(Constraint constraint) {
    return !constraint.columns().isEmpty()
        && constraint.columns().stream()
            .allMatch(
                column ->
                    column >= 0
                        && !attributes.get(column).changesByItself()
                        && !attributes.get(column).type().declared().contains("?"));
  }

  private Constraint.Check toCheck(List<DefinitionLine> parts) {
    return new Constraint.Check(
        "the row fails the check constraint %s (error %s)"
            .formatted(parts.get(0).text(), session.isMariaDb() ? 4025 : 3819),
        columnsIn(parts.get(1)).stream().distinct().toList(),
        parts.get(1).text());
  }

  private static Constraint toUnique(UniqueIndex index) {
    return new Constraint.Unique(
        "Duplicate entry for key '" + index.name() + "' (error 1062)", index.columns(), false);
  }

  private Constraint toReference(List<DefinitionLine> parts) {
    return new Constraint.Reference(
        "the foreign key constraint "
            + parts.get(0).text()
            + " fails, as the row has no parent (error 1452)",
        columnsIn(parts.get(1)),
        session.identify(parentOf(parts)),
        parts.get(3).names());
  }

  private TableName parentOf(List<DefinitionLine> foreignKey) {
    List<String> names = foreignKey.get(2).names();
    return new TableName(
        names.size() > 1 ? names.get(0) : table.schema(), names.get(names.size() - 1));
  }

  private List<Integer> columnsIn(DefinitionLine part) {
    List<String> names = attributes.stream().map(Attribute::name).toList();
    return part.names().stream().map(names::indexOf).toList();
  }

  private Set<Integer> columnsWhere(Predicate<Attribute> test) {
    return IntStream.range(0, attributes.size())
        .filter(column -> test.test(attributes.get(column)))
        .boxed()
        .collect(Collectors.toSet());
  }

  private Stream<List<DefinitionLine>> matches(Pattern pattern) {
    return lines.stream().map(line -> line.match(pattern)).filter(parts -> !parts.isEmpty());
  }

  private boolean mentions(String keywords) {
    return lines.stream().anyMatch(line -> line.shape().contains(keywords));
  }
}
