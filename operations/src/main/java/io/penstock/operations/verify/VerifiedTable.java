package io.penstock.operations.verify;

import static java.util.stream.Collectors.joining;

import io.penstock.operations.sink.Cells;
import io.penstock.operations.sink.LooseKeys;
import io.penstock.operations.sink.ObservedRow;
import io.penstock.spi.export.Relation;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Change.Action;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.GeometryForm;
import io.penstock.spi.type.TypeKind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One table: how its rows are told apart, which columns can be compared, and what was found. */
final class VerifiedTable {
  final int number;
  final Table table;

  /** Empty if rows have no key, and are told apart by all their values. */
  final BitSet key = new BitSet();

  final Findings findings;

  /** Whether records that wrote to it may be gone. */
  boolean lacksHistory;

  /** Whether it has a truncate, and records of another partition that may lie on either side. */
  boolean hasUnorderedTruncate;

  /** The numbers of the partitions that write to it. */
  final BitSet feeds = new BitSet();

  long rows;

  private final List<TopicPartition> partitions;

  private final List<Column> columns;
  private final Relation relation;
  private final BitSet comparable = new BitSet();
  private final BitSet everSent = new BitSet();

  /** What rows are put into buckets by. It must be known from the first row on. */
  private final BitSet hashed;

  /** What tells rows apart: the key, or else the comparable columns that every row fills. */
  private final BitSet identity;

  /** The columns of the key in which the store may take different texts for equal. */
  private final BitSet loose = new BitSet();

  private final List<Change> kinds = new ArrayList<>();
  private final Map<Change, Integer> kindNumbers = new HashMap<>();
  private int firstKindAfterTruncate;
  private @Nullable Change lastChange;
  private int lastKind;
  private boolean addsRows;

  VerifiedTable(
      int number,
      ObservedRow first,
      Relation relation,
      Verification.Options options,
      List<TopicPartition> partitions) {
    this.partitions = partitions;
    this.number = number;
    this.table = first.table();
    this.relation = relation;
    findings = new Findings(options.examples());
    columns = table.columns();
    keyOf(first.change()).forEach(key::set);
    key.stream().filter(column -> LooseKeys.isLoose(table, column)).forEach(loose::set);
    BitSet neverDefaulted = new BitSet();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      comparable.set(
          i,
          key.get(i)
              || (!options.ignoredColumns().contains(column.name()) && isReadAsSent(column)));
      neverDefaulted.set(i, comparable.get(i) && column.fill() == Column.Fill.NONE);
    }
    hashed = key.isEmpty() ? neverDefaulted : key;
    identity = key.isEmpty() ? (BitSet) comparable.clone() : key;
  }

  TableName name() {
    return table.name();
  }

  TopicPartition partition(int partitionNumber) {
    return partitions.get(partitionNumber);
  }

  Relation relation() {
    return relation;
  }

  /** Notes a change, and returns the number of its kind. */
  @SuppressWarnings("ReferenceEquality") // Only a shortcut.
  int kindOf(ObservedRow row) {
    if (row.change() != lastChange) {
      lastChange = row.change();
      lastKind = kindNumbers.computeIfAbsent(row.change(), change -> addKind(change, row.table()));
    }
    return lastKind;
  }

  /** Makes all changes so far count for nothing. */
  void truncate() {
    firstKindAfterTruncate = kinds.size();
    kindNumbers.clear();
    lastChange = null;
  }

  /** Null if the table was truncated afterwards. */
  @Nullable Change change(int kind) {
    return kind < firstKindAfterTruncate ? null : kinds.get(kind);
  }

  /** The columns that are read from the store and compared. */
  BitSet compared() {
    BitSet compared = (BitSet) (key.isEmpty() ? identity : everSent).clone();
    compared.and(comparable);
    compared.or(key);
    return compared;
  }

  int hashOf(byte[] cells) {
    return hash(Cells.select(cells, hashed, loose));
  }

  ByteBuffer identityOf(byte[] cells) {
    return Cells.select(cells, identity, loose);
  }

  /** The key, or else all that is compared, as in {@code id=7, region=eu}. */
  String describe(byte[] cells) {
    return identity.stream()
        .mapToObj(column -> columns.get(column).name() + "=" + Cells.at(cells, column).text())
        .collect(joining(", "));
  }

  List<String> uncomparedColumns() {
    BitSet compared = compared();
    return IntStream.range(0, columns.size())
        .filter(column -> !compared.get(column))
        .mapToObj(column -> columns.get(column).name())
        .toList();
  }

  /** Whether the store may take two different texts for the same key. */
  boolean hasLooseKey() {
    return !loose.isEmpty();
  }

  /** Whether two rows of one identity spell their key differently. */
  boolean differInSpelling(byte[] one, byte[] other) {
    return hasLooseKey()
        && loose.stream()
            .anyMatch(column -> !Cells.at(one, column).isSameAs(Cells.at(other, column)));
  }

  /** Whether its records only update or delete, so that its rows have come from elsewhere. */
  boolean isFilledByOthers() {
    return !key.isEmpty() && !addsRows;
  }

  /** Whether it makes a row where there is none. */
  static boolean addsRow(@Nullable Change change) {
    return change != null
        && (change.action() == Action.INSERT
            || change.action() == Action.UPSERT
            || change.action() == Action.IGNORE);
  }

  /** Processors compute this checksum themselves. The product spreads keys that are much alike. */
  static int hash(ByteBuffer cells) {
    CRC32C checksum = new CRC32C();
    checksum.update(cells.array(), cells.arrayOffset() + cells.position(), cells.remaining());
    return (int) ((checksum.getValue() * 0x9E3779B97F4A7C15L) >>> Integer.SIZE);
  }

  private int addKind(Change change, Table described) {
    List<String> names = described.columns().stream().map(Column::name).toList();
    if (!IntStream.range(0, columns.size())
        .allMatch(i -> names.indexOf(columns.get(i).name()) == i)) {
      throw new FatalException(
          "The columns of table " + name() + " have changed. Run the command again.");
    }
    boolean findsRowsByKey =
        change.action() != Action.INSERT && change.action() != Action.DELETE_ONE;
    List<Integer> own = key.stream().boxed().toList();
    if (findsRowsByKey ? !own.equals(change.key()) : !change.columns().containsAll(own)) {
      throw new FatalException(
          "Table %s cannot be verified, because its records do not all have the same key, or it has no primary key for them."
              .formatted(name()));
    }
    change.columns().forEach(everSent::set);
    if (key.isEmpty()) {
      for (int i = 0; i < columns.size(); i++) {
        identity.set(i, hashed.get(i) || (identity.get(i) && change.columns().contains(i)));
      }
    }
    addsRows |= addsRow(change);
    kinds.add(change);
    return kinds.size() - 1;
  }

  private List<Integer> keyOf(Change first) {
    if (first.action() != Action.INSERT && first.action() != Action.DELETE_ONE) {
      return first.key();
    }
    boolean fillsUniqueKey =
        relation.hasOwnUniqueKey() && first.columns().containsAll(table.primaryKey());
    return fillsUniqueKey ? table.primaryKey() : List.of();
  }

  /** The server respells geometries and hstores, and some types are read back only as its text. */
  private boolean isReadAsSent(Column column) {
    DataType type = column.type();
    return relation.names().contains(column.name())
        && column.fill() != Column.Fill.GENERATED
        && GeometryForm.of(type) == null
        && !type.equals(DataType.HSTORE)
        && (relation.field(column.name()).type().kind() != TypeKind.TEXT
            || List.of(TypeKind.TEXT, TypeKind.ENUM, TypeKind.JSON).contains(type.kind()));
  }
}
