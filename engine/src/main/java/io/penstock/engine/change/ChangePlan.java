package io.penstock.engine.change;

import io.penstock.spi.store.Packet;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.Transaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the changes of one span into as few packets as give the result of applying them one by one.
 * Every store that changes rows by key gets its packets from here.
 */
public final class ChangePlan {
  /** Fewer changes say little about a stream, and gain little from any shortcut. */
  private static final int MIN_ROWS_TO_JUDGE = 500;

  /** Fewer are applied in order sooner than they are screened. */
  public static final int MIN_ROWS_TO_SCREEN = 16;

  private static final int MAX_KINDS = 500;

  private final Map<TableName, TableChanges> tables = new LinkedHashMap<>();

  /** The packets of each block, until they are unpacked into {@link #span}. */
  private final List<List<ChangePacket>> blocks = new ArrayList<>();

  /** The blocks that have a message with both changes and rows that are already sent. */
  private final BitSet partlySent = new BitSet();

  private SpanChanges span = SpanChanges.empty();
  private @Nullable List<TableChanges> parentsFirst;
  private long heldBytes;

  /**
   * Takes the changes among a block's packets, and passes the other packets on.
   *
   * @param hasSeveralRows whether any of its messages has more than one row
   */
  public void add(List<Packet> packets, boolean hasSeveralRows, Consumer<Packet> others) {
    List<ChangePacket> block = new ArrayList<>();
    for (Packet packet : packets) {
      if (packet instanceof ChangePacket changes) {
        tableOf(changes.kind).expect(changes);
        block.add(changes);
        heldBytes += changes.heldBytes();
      } else {
        partlySent.set(blocks.size(), hasSeveralRows);
        others.accept(packet);
      }
    }
    blocks.add(block);
  }

  /**
   * Whether it has so many sets of columns, each needing statements of its own, that it should end.
   */
  public boolean isCrowded() {
    return tables.values().stream().mapToInt(table -> table.kinds().size()).sum() > MAX_KINDS;
  }

  public long heldBytes() {
    return heldBytes;
  }

  public boolean isEmpty() {
    return tables.isEmpty();
  }

  public boolean changes(TableName table) {
    return tables.containsKey(table);
  }

  public boolean changesDependentRows() {
    return tables.values().stream().anyMatch(TableChanges::hasCrossRowDependencies);
  }

  /** Whether the table has changes, and screening has withdrawn them all. */
  public boolean refusesAll(TableName table) {
    TableChanges changes = tables.get(table);
    return changes != null && changes.refused == changes.size();
  }

  /** The tables that got many rows, all of which might have been plain inserts. */
  public Set<TableName> mostlyNew() {
    return tables.values().stream()
        .filter(changes -> changes.mayAllBeNew() && changes.size() >= MIN_ROWS_TO_JUDGE)
        .map(changes -> changes.table.name())
        .collect(Collectors.toCollection(HashSet::new));
  }

  /**
   * Asks the store which changes interact, and withdraws those that it would refuse. Those refusals
   * hold only if the store then takes all the rest.
   *
   * @param isSuspect whether a table has lately refused rows, so that they are worth looking for
   * @param awaitsParents whether a missing parent may yet come from another source
   */
  public List<Refusal> screen(
      Transaction store, Predicate<TableName> isSuspect, boolean awaitsParents) {
    unpack();
    if (span.size() < MIN_ROWS_TO_SCREEN) {
      return List.of();
    }
    Screen screen = new Screen(tables.values(), span, isSuspect);
    screen.ask(store);
    parentsFirst = screen.parentsFirst();
    return screen.judge(partlySent, awaitsParents);
  }

  /** Sends the packets, in the order in which the store must apply them. */
  public void send(Consumer<Packet> store) {
    unpack();
    Deque<Packet> packets = new ArrayDeque<>();
    pack(packets::add);
    // The changes would otherwise take memory twice for as long as the store takes.
    span = SpanChanges.empty();
    tables.values().forEach(TableChanges::release);
    while (!packets.isEmpty()) {
      store.accept(packets.remove());
    }
  }

  private void pack(Consumer<Packet> store) {
    if (parentsFirst == null) {
      tables.values().forEach(changes -> changes.isOrdered = !changes.hasIndependentKeys());
      parentsFirst = List.copyOf(tables.values());
    }
    ChangePackets packets = new ChangePackets(store);
    for (TableChanges changes : parentsFirst) {
      if (!changes.isOrdered) {
        changes.sendSets(span, packets);
      }
    }
    OrderedChanges ordered = new OrderedChanges(span, packets);
    for (int number = 0; number < span.size(); number++) {
      BufferedChange row = span.get(number);
      if (!row.isRefused() && (row.key().isOrdered() || row.table().isOrdered)) {
        ordered.add(row);
      }
    }
    ordered.drain();
  }

  private void unpack() {
    if (blocks.isEmpty()) {
      return;
    }
    span = new SpanChanges(tables.values().stream().mapToInt(TableChanges::size).sum());
    int first = 0;
    for (int block = 0; block < blocks.size(); block++) {
      first += unpack(block, first);
    }
    blocks.clear();
    tables.values().forEach(changes -> changes.rows = new ChangeList(span));
    for (int number = 0; number < span.size(); number++) {
      BufferedChange row = span.get(number);
      row.table().rows.add(row);
    }
    tables.values().forEach(TableChanges::groupByKey);
  }

  /** Numbers a block's changes in the order in which they were parsed, and returns their count. */
  private int unpack(int block, int first) {
    List<ChangePacket> packets = blocks.get(block);
    int[] counted =
        packets.stream()
            .flatMapToInt(packet -> IntStream.range(0, packet.rows()).map(packet::countedAs))
            .sorted()
            .toArray();
    // Only a withdrawn message leaves a gap.
    boolean hasGaps =
        counted.length > 0 && counted[counted.length - 1] - counted[0] >= counted.length;
    for (ChangePacket packet : packets) {
      packet.unpack(
          span,
          tableOf(packet.kind),
          block,
          count -> first + (hasGaps ? Arrays.binarySearch(counted, count) : count - counted[0]));
    }
    return counted.length;
  }

  private TableChanges tableOf(ChangeKind kind) {
    return tables.computeIfAbsent(kind.table.name(), name -> new TableChanges(kind.table));
  }
}
