package io.penstock.stores.sql.rules;

import io.penstock.spi.store.Change;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.screen.TableConstraints;
import io.penstock.spi.store.screen.TableConstraints.OnDelete;
import io.penstock.spi.store.screen.TableConstraints.Referrers;
import io.penstock.stores.sql.rules.Rule.Kind;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table whose rules answer the engine's questions about its changes. */
public interface RuledTable extends KeyedTable {
  /** Its quoted, full name. */
  String quotedName();

  List<Rule> rules();

  /** Makes rules of a catalog's rows, in an order that does not depend on theirs. */
  static List<Rule> rulesOf(List<Rule.Part> parts, List<Column> columns) {
    List<String> names = columns.stream().map(Column::name).toList();
    return parts.stream()
        .sorted(
            Comparator.comparing(Rule.Part::kind)
                .thenComparing(Rule.Part::name)
                .thenComparing(part -> String.valueOf(part.column())))
        .collect(
            Collectors.groupingBy(
                part -> List.of(part.kind(), part.name()), LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(ofOneRule -> Rule.of(ofOneRule, names))
        .toList();
  }

  default Stream<Rule> rules(Kind... kinds) {
    return rules().stream().filter(rule -> Arrays.asList(kinds).contains(rule.kind()));
  }

  default boolean has(Kind... kinds) {
    return rules(kinds).findAny().isPresent();
  }

  /** Whether the change has every column that can be written. */
  default boolean isWholeRow(Change change) {
    return change.columns().size() == Column.writableNames(columns()).size();
  }

  @Override
  default boolean refusesDuplicates(List<Integer> key) {
    return !has(Kind.UNENFORCED, Kind.OPAQUE, Kind.INDIRECT)
        && rules().stream().anyMatch(rule -> rule.isUnique() && rule.isOn(key));
  }

  @Override
  default boolean isUnique(List<Integer> key) {
    return KeyedTable.super.isUnique(key)
        || rules().stream().anyMatch(rule -> rule.isUnique() && key.containsAll(rule.columns()));
  }

  @Override
  default boolean matchesNulls(List<Integer> key) {
    return rules(Kind.UNIQUE_WITH_NULLS).anyMatch(rule -> rule.isOn(key));
  }

  @Override
  default boolean hasCrossRowDependencies(List<Integer> key) {
    return has(Kind.REFERENCE, Kind.REFERRER, Kind.OPAQUE, Kind.INDIRECT)
        || rules().stream().anyMatch(rule -> rule.isUnique() && !rule.columns().containsAll(key));
  }

  @Override
  default boolean checksValues() {
    return has(Kind.CHECK) || hasOtherChecks();
  }

  default boolean hasOtherChecks() {
    return has(Kind.OTHER_CHECK, Kind.OPAQUE, Kind.INDIRECT)
        || columns().stream().anyMatch(column -> column.fill() == Column.Fill.GENERATED);
  }

  @Override
  default boolean comparesTextBytewise(int column) {
    return rules(Kind.COLLATION)
        .noneMatch(rule -> rule.columns().isEmpty() || rule.columns().contains(column));
  }

  @Override
  default @Nullable TableConstraints knownConstraints() {
    return constraintsOfRules();
  }

  default @Nullable TableConstraints constraintsOfRules() {
    if (has(Kind.UNSCREENED, Kind.UNENFORCED, Kind.OPAQUE, Kind.INDIRECT)) {
      return null;
    }
    boolean restricts =
        rules(Kind.REFERRER).allMatch(rule -> rule.detail().matches("RESTRICT|NO ACTION"));
    return new TableConstraints(
        quotedName(),
        rules().stream().map(Rule::asConstraint).filter(Objects::nonNull).toList(),
        hasOtherChecks(),
        columnsOf(Kind.FRESH_DEFAULT),
        new Referrers(
            columnsOf(Kind.REFERRER), restricts ? OnDelete.RESTRICTS : OnDelete.UNKNOWN, Set.of()));
  }

  private Set<Integer> columnsOf(Kind kind) {
    return rules(kind).flatMap(rule -> rule.columns().stream()).collect(Collectors.toSet());
  }
}
