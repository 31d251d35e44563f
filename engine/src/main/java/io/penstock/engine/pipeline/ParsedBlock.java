package io.penstock.engine.pipeline;

import io.penstock.engine.bind.TableNeed;
import io.penstock.engine.bind.Target;
import io.penstock.engine.change.Refusal;
import io.penstock.engine.job.Message;
import io.penstock.engine.job.Rejection;
import io.penstock.spi.metrics.Warning;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What parsing made of some messages. One thread fills it and then hands it on. */
final class ParsedBlock {
  /** How far the block goes in one source. */
  static final class SourceRange {
    final Set<TableName> tables = new HashSet<>();
    final long firstOffset;
    final @Nullable Long firstTimestamp;
    Message last;

    SourceRange(Message first) {
      firstOffset = first.offset();
      firstTimestamp = first.timestamp();
      last = first;
    }
  }

  final int size;

  /** Empty once they are forgotten. */
  List<Message> messages;

  final List<Packet> packets = new ArrayList<>();
  final List<Rejection> rejections = new ArrayList<>();

  final Map<SourceId, SourceRange> ranges = new HashMap<>();

  /** The descriptions that its messages were judged by. */
  final Set<Target> targets = new HashSet<>();

  /** Each distinct warning, with the place of the first message that earned it. */
  final Map<Warning, String> firstWarnings = new LinkedHashMap<>();

  boolean isParsed;
  boolean hasSeveralRowsInAMessage;

  /** What kept it from being parsed, if the sender can provide that. */
  @Nullable TableNeed need;

  /** How many warnings each message has earned; empty if none has. */
  private int[] warningsByMessage = {};

  /** What it counts for against the bound on memory. */
  long heldBytes;

  /** What its messages take in memory, even if they are forgotten. */
  long messageBytes;

  long rows;
  long warnings;
  long valueBytes;

  ParsedBlock(List<Message> messages) {
    this.messages = messages;
    this.size = messages.size();
  }

  void warned(int position, List<Warning> earned) {
    Message message = messages.get(position);
    warningsByMessage = warningsByMessage.length == 0 ? new int[size] : warningsByMessage;
    warningsByMessage[position] = earned.size();
    warnings += earned.size();
    earned.forEach(warning -> firstWarnings.computeIfAbsent(warning, first -> message.place()));
  }

  /** Rejects a message that was parsed, and whose rows are not sent. */
  void reject(Refusal refusal) {
    Message message = messages.get(refusal.message());
    rejections.add(new Rejection(message, refusal.table(), refusal.fault()));
    rows -= refusal.rows();
    valueBytes -= message.valueBytes();
    warnings -= warningsByMessage.length == 0 ? 0 : warningsByMessage[refusal.message()];
    if (warnings == 0) {
      firstWarnings.clear();
    }
  }

  /**
   * Replaces the messages by their compact form. The rejections must then name the new instances,
   * or a message that is parsed again would count as another one and get a second dead letter.
   */
  @SuppressWarnings("ReferenceEquality") // Messages are told apart by identity.
  void compact() {
    List<Message> originals = messages;
    messages = originals.get(0).compact(originals);
    // The parser has added the rejections in the order of their messages.
    for (int position = 0, next = 0; next < rejections.size(); position++) {
      Rejection rejection = rejections.get(next);
      if (rejection.message() == originals.get(position)) {
        rejections.set(
            next++, new Rejection(messages.get(position), rejection.table(), rejection.fault()));
      }
    }
  }

  /** Drops the messages, and returns the bytes still held: the rejected, and each source's last. */
  long forget() {
    messages = List.of();
    return rejections.stream().mapToLong(rejection -> rejection.message().heldBytes()).sum()
        + ranges.values().stream().mapToLong(range -> range.last.heldBytes()).sum();
  }

  Set<TableName> writtenTables() {
    return ranges.values().stream()
        .flatMap(range -> range.tables.stream())
        .collect(Collectors.toSet());
  }

  boolean isForgotten() {
    return messages.size() < size;
  }

  long packetBytes() {
    return packets.stream().mapToLong(Packet::heldBytes).sum();
  }
}
