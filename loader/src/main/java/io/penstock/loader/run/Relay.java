package io.penstock.loader.run;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.offset.OffsetStore;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.Transaction;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Lets several connections write under one set of claims. A connection may send rows at any time,
 * but hears the store's verdict on them only in its turn. So rows are rejected and committed in
 * their order, and each source keeps one position, with nothing committed beyond it.
 *
 * <p>The connection whose turn it is may be waiting for a lock that a later one holds, which the
 * server cannot know. So no wait here outlasts the patience: it ends as an outage, and that frees
 * the locks.
 */
final class Relay {
  private final Duration patience;
  private final Map<SourceId, Claim> committed = new ConcurrentHashMap<>();

  /** A transaction checks the positions as it begins, so they must not be moving just then. */
  private final Lock positions = new ReentrantLock();

  private int turn;

  Relay(Duration patience) {
    this.patience = patience;
  }

  /**
   * Connection 0 claims the sources, and has the first turn. The others must come after its claim.
   */
  Store join(int number, Store store) {
    return new Runner(number, store);
  }

  synchronized void giveTurnTo(int number) {
    turn = number;
    notifyAll();
  }

  Map<SourceId, Claim> committed() {
    return Map.copyOf(committed);
  }

  private synchronized void awaitTurn(int number) {
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      while (turn != number) {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
          throw impatient();
        }
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException e) {
      throw closed();
    }
  }

  private <T> T withPositionsAtRest(Supplier<T> work) {
    try {
      if (!positions.tryLock(patience.toNanos(), TimeUnit.NANOSECONDS)) {
        throw impatient();
      }
    } catch (InterruptedException e) {
      throw closed();
    }
    try {
      return work.get();
    } finally {
      positions.unlock();
    }
  }

  /** A pipeline knows only of its own commits. */
  private OffsetAdvance fromLatest(OffsetAdvance own) {
    Claim from = Objects.requireNonNull(committed.get(own.to().source()));
    Set<TableName> tables = new HashSet<>(from.tables());
    tables.addAll(own.to().tables());
    return new OffsetAdvance(
        from, new Claim(from.source(), from.epoch(), own.to().position(), tables));
  }

  private OutageException impatient() {
    return new OutageException("One writer has waited " + patience.toMillis() + " ms for another");
  }

  private static OutageException closed() {
    Thread.currentThread().interrupt();
    return new OutageException("The writer was closed");
  }

  private final class Runner extends ForwardingStore {
    private final int number;

    Runner(int number, Store real) {
      super(real);
      this.number = number;
    }

    @Override
    public OffsetStore offsets() {
      return new ClaimedOnce(real.offsets());
    }

    @Override
    public Transaction begin(Collection<Claim> outdated) {
      return new InTurn(number, withPositionsAtRest(() -> real.begin(committed().values())));
    }
  }

  private final class ClaimedOnce implements OffsetStore {
    private final OffsetStore real;

    ClaimedOnce(OffsetStore real) {
      this.real = real;
    }

    @Override
    public List<Claim> claim(Collection<SourceId> sources) {
      if (committed.isEmpty()) {
        real.claim(sources).forEach(claim -> committed.put(claim.source(), claim));
      }
      return List.copyOf(committed.values());
    }

    @Override
    public void check() {
      real.check();
    }

    @Override
    public Map<SourceId, SourcePosition> positions() {
      return real.positions();
    }

    @Override
    public Set<TableName> loadedTables() {
      return real.loadedTables();
    }

    @Override
    public void move(Map<SourceId, OptionalLong> offsets) {
      real.move(offsets);
    }
  }

  private final class InTurn implements Transaction {
    private final int number;
    private final Transaction real;

    InTurn(int number, Transaction real) {
      this.number = number;
      this.real = real;
    }

    @Override
    public boolean hasSavepoints() {
      return real.hasSavepoints();
    }

    @Override
    public void send(Packet packet) {
      real.send(packet);
    }

    @Override
    public void settle() {
      try {
        real.settle();
      } catch (BadRowException refusal) {
        awaitTurn(number);
        throw refusal;
      }
      awaitTurn(number);
    }

    @Override
    public void discard() {
      real.discard();
    }

    @Override
    public void commit(List<OffsetAdvance> own) {
      awaitTurn(number);
      List<OffsetAdvance> advances = own.stream().map(Relay.this::fromLatest).toList();
      var unused =
          withPositionsAtRest(
              () -> {
                real.commit(advances);
                advances.forEach(advance -> committed.put(advance.to().source(), advance.to()));
                return advances;
              });
    }
  }
}
