package io.penstock.engine.pipeline;

import io.penstock.engine.bind.OpenPackets;
import io.penstock.engine.bind.TableNeed;
import io.penstock.engine.bind.TableWriter;
import io.penstock.engine.bind.Target;
import io.penstock.engine.change.RowCounter;
import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.Message;
import io.penstock.engine.job.Rejection;
import io.penstock.engine.job.RowObserver;
import io.penstock.engine.record.RouteReader;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.metrics.Rename;
import io.penstock.spi.metrics.Warning;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.row.LargeTrees;
import io.penstock.spi.row.Row;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Layout;
import io.penstock.spi.store.SourcePacket;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.TableTraits.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Parses and encodes blocks of messages. Each thread has its own. */
final class BlockParser implements RouteReader.Tables {
  private static final int MAX_CACHED = 1024;

  /** What readers keep between rows is at most a few dozen times this. */
  private static final long RELEASE_BYTES = 1 << 20;

  private final LoadJob job;
  private final Catalog catalog;
  private final OpenPackets packets = new OpenPackets();
  private final RowCounter counter = new RowCounter();
  private final Map<String, RouteReader> readers = new HashMap<>();
  private final Map<TableName, TableWriter> writers = new HashMap<>();

  private final LargeTrees trees =
      new LargeTrees(() -> readers.values().forEach(RouteReader::release));

  private ParsedBlock block = new ParsedBlock(List.of());
  private @Nullable TableWriter writer;

  /** The tables that the current run has fed. */
  private final List<TableName> fedInRun = new ArrayList<>();

  /** Those of the current message, which count only if it is kept. */
  private final List<Warning> warnings = new ArrayList<>();

  private Map<TableName, Long> tablesAhead = Map.of();
  private int position;
  private long bytesSinceRelease;
  private boolean keepsSourcesApart;

  BlockParser(LoadJob job, Catalog catalog) {
    this.job = job;
    this.catalog = catalog;
  }

  /**
   * Parses a block, or returns it unparsed with what it needs of the catalog first.
   *
   * @param refused messages to reject if they need columns
   */
  ParsedBlock parse(List<Message> messages, Map<Message, BadRowException> refused) {
    ParsedBlock parsed = new ParsedBlock(messages);
    block = parsed;
    trees.watch();
    try (trees) {
      for (position = 0; position < messages.size(); ) {
        TableNeed need = parseRun(refused);
        if (need != null) {
          ParsedBlock unparsed = new ParsedBlock(messages);
          unparsed.need = need;
          return unparsed;
        }
      }
      parsed.isParsed = true;
      return parsed;
    } finally {
      packets.finish(parsed.packets::add);
      block = new ParsedBlock(List.of());
      writers.values().removeIf(TableWriter::isBloated);
      if (writers.size() > MAX_CACHED || readers.size() > MAX_CACHED) {
        writers.clear();
        readers.clear();
      }
    }
  }

  /** Leaves the block unparsed if it holds something that only the sender can deal with. */
  ParsedBlock parseIfCatalogSuffices(List<Message> messages) {
    try {
      return parse(messages, Map.of());
    } catch (FatalException needsConnection) {
      return new ParsedBlock(messages);
    }
  }

  @Override
  public @Nullable Target targetOf(TableName table) {
    Target target = catalog.find(table);
    if (target != null) {
      block.targets.add(target);
    }
    return target;
  }

  @Override
  public boolean isAbsent(TableName table) {
    return catalog.isAbsent(table);
  }

  @Override
  public @Nullable TableNeed write(Target target, Row row) {
    if (!tablesAhead.isEmpty()
        && block.messages.get(position).offset()
            < tablesAhead.getOrDefault(target.name(), Long.MIN_VALUE)) {
      return null;
    }
    TableWriter current = writer;
    if (current == null || current.target() != target) {
      current = switchTo(target);
    }
    return current.write(row);
  }

  @Override
  public void warn(Warning warning) {
    warnings.add(warning);
  }

  @Override
  public void renamed(Rename rename) {
    job.metrics().renamed(rename, block.messages.get(position).place());
  }

  /** Parses the next messages that share a source and a route, unless a table needs something. */
  @SuppressWarnings("ReferenceEquality") // A source has one id, and a false "no" only ends the run.
  private @Nullable TableNeed parseRun(Map<Message, BadRowException> refused) {
    int from = position;
    List<Message> messages = block.messages;
    SourceId source = messages.get(from).source();
    String route = messages.get(from).route();
    RouteReader reader = readers.computeIfAbsent(route, r -> new RouteReader(r, job.reading, this));
    TableNeed description = reader.startRun();
    if (description != null) {
      return description;
    }
    writer = null;
    fedInRun.clear();
    tablesAhead = catalog.tablesAheadOf(source);
    for (; position < messages.size(); position++) {
      Message message = messages.get(position);
      if (message.source() != source || !message.route().equals(route)) {
        break;
      }
      try {
        TableNeed need = parseMessage(message, reader, messages.size() - position);
        if (need != null) {
          BadRowException refusal = refused.get(message);
          if (refusal == null) {
            return need;
          }
          block.rejections.add(new Rejection(message, need.table(), refusal));
        }
      } catch (BadRowException e) {
        Target target = reader.targetOf(message.content());
        block.rejections.add(new Rejection(message, target == null ? null : target.name(), e));
      } catch (FatalException e) {
        throw new FatalException(
            e.explanation().map(why -> message.place() + ": " + why), e.getCause());
      }
    }
    reader.endRun();
    ParsedBlock.SourceRange range =
        block.ranges.computeIfAbsent(source, id -> new ParsedBlock.SourceRange(messages.get(from)));
    range.last = messages.get(position - 1);
    range.tables.addAll(fedInRun);
    if (keepsSourcesApart
        && (position == messages.size() || messages.get(position).source() != source)) {
      packets.finish(packet -> block.packets.add(new SourcePacket(source, packet)));
    }
    return null;
  }

  private @Nullable TableNeed parseMessage(Message message, RouteReader reader, int messagesLeft) {
    long size = message.valueBytes();
    job.sizes.requireWithinLimit(size);
    bytesSinceRelease += size;
    if (bytesSinceRelease > RELEASE_BYTES) {
      trees.drop();
      bytesSinceRelease = size;
    }
    int fedBeforeMessage = fedInRun.size();
    warnings.clear();
    counter.startMessage(position);

    packets.startMessage(message.offset(), messagesLeft);
    try {
      TableNeed need = reader.read(message.content());
      if (need != null) {
        withdrawMessage(fedBeforeMessage);
        return need;
      }
    } catch (RuntimeException e) {
      withdrawMessage(fedBeforeMessage);
      throw e;
    } finally {
      trees.endMessage();
    }
    int rows = packets.keepMessage();
    block.rows += rows;
    block.hasSeveralRowsInAMessage |= rows > 1;
    if (!warnings.isEmpty()) {
      block.warned(position, warnings);
    }
    block.valueBytes += size;
    return null;
  }

  private void withdrawMessage(int fedBeforeMessage) {
    packets.withdrawMessage();
    fedInRun.subList(fedBeforeMessage, fedInRun.size()).clear();
    writer = null;
  }

  private @Nullable BiFunction<Table, Change, Layout> observedLayouts() {
    RowObserver observer = job.observer;
    return observer == null
        ? null
        : (table, change) -> observer.layout(table, change, () -> block.messages.get(position));
  }

  private TableWriter switchTo(Target target) {
    TableWriter next = writers.get(target.name());
    if (next == null || next.target() != target) {
      next = new TableWriter(target, packets, counter, this::warn, observedLayouts());
      writers.put(target.name(), next);
    }
    Table table = target.table();
    if (table != null && !fedInRun.contains(target.name())) {
      fedInRun.add(target.name());
      keepsSourcesApart |= table.traits().has(Trait.KEEPS_SOURCES_APART);
    }
    writer = next;
    return next;
  }
}
