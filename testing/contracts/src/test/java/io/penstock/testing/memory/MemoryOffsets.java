package io.penstock.testing.memory;

import io.penstock.spi.failure.OutageException;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.InDoubtOffsetRange;
import io.penstock.spi.offset.OffsetRange;
import io.penstock.spi.offset.OffsetStore;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.spi.store.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The stored offsets of one {@code offsets.name}. */
record MemoryOffsets(Database database, String name) implements OffsetStore {
  @Override
  public void check() {}

  @Override
  public List<Claim> claim(Collection<SourceId> sources) {
    synchronized (database) {
      List<Claim> claims = sources.stream().map(this::claimOne).toList();
      database.reach(Database.Step.CLAIM);
      return claims;
    }
  }

  @Override
  public Map<SourceId, SourcePosition> positions() {
    return all()
        .filter(claim -> claim.position() != null)
        .collect(Collectors.toMap(Claim::source, Claim::position));
  }

  @Override
  public Set<TableName> loadedTables() {
    return all().flatMap(claim -> claim.tables().stream()).collect(Collectors.toSet());
  }

  @Override
  public void move(Map<SourceId, OptionalLong> offsets) {
    synchronized (database) {
      for (SourceId source :
          offsets.isEmpty() ? all().map(Claim::source).toList() : offsets.keySet()) {
        OptionalLong offset = offsets.getOrDefault(source, OptionalLong.empty());
        SourcePosition position =
            offset.isEmpty() ? null : new SourcePosition(offset.getAsLong(), null);
        database.written.remove(key(source));
        store(new Claim(source, stored(source).epoch() + 1, position, Set.of()));
      }
    }
  }

  void requireCurrent(Collection<Claim> claims) {
    for (Claim claim : claims) {
      Claim stored = stored(claim.source());
      if (stored.epoch() != claim.epoch() || !Objects.equals(stored.position(), claim.position())) {
        throw new OutageException("Another writer has claimed " + claim.source());
      }
    }
  }

  void store(Claim claim) {
    database.claims.put(key(claim.source()), claim);
  }

  /** Runs a deferred write, unless an earlier writer has already stored these offsets' rows. */
  void writeOnce(List<OffsetRange> ranges, Runnable write) {
    if (ranges.stream().allMatch(range -> writtenPast(range.source(), range.from()) == null)) {
      write.run();
      ranges.forEach(range -> database.written.put(key(range.source()), range));
    }
  }

  private Claim claimOne(SourceId source) {
    Claim old = stored(source);
    SourcePosition position = old.position();
    List<InDoubtOffsetRange> inDoubt = List.of();
    OffsetRange written = writtenPast(source, position == null ? -1 : position.next());
    if (written != null) {
      position = position == null ? new SourcePosition(written.from(), null) : position;
      inDoubt =
          List.of(new InDoubtOffsetRange(written.to().next(), true, written.to().fingerprint()));
    }
    store(new Claim(source, old.epoch() + 1, position, old.tables(), inDoubt));
    return stored(source);
  }

  private OffsetRange writtenPast(SourceId source, long offset) {
    OffsetRange written = database.written.get(key(source));
    return written != null && written.to().next() > offset ? written : null;
  }

  private Claim stored(SourceId source) {
    return all()
        .filter(claim -> claim.source().equals(source))
        .findAny()
        .orElse(new Claim(source, 0, null, Set.of()));
  }

  private Stream<Claim> all() {
    return database.claimsOf(name).stream();
  }

  private Database.StateKey key(SourceId source) {
    return new Database.StateKey(name, source);
  }
}
