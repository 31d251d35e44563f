package io.penstock.engine.pipeline;

import io.penstock.engine.job.Message;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.InDoubtOffsetRange;
import io.penstock.spi.offset.SourceId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Gathers the messages of each {@linkplain Claim#unfinished unfinished range}, so that it becomes a
 * span of its own. They are outside the memory bound until then, or a range from a writer with a
 * larger bound could never be read to its end.
 */
final class InDoubtReplays {
  private record Gathering(Deque<InDoubtOffsetRange> ranges, List<Message> messages) {}

  private final Map<SourceId, Gathering> open = new HashMap<>();
  private final Consumer<Block.Replay> whenWhole;

  InDoubtReplays(Collection<Claim> claims, Consumer<Block.Replay> whenWhole) {
    this.whenWhole = whenWhole;
    for (Claim claim : claims) {
      if (!claim.unfinished().isEmpty()) {
        open.put(
            claim.source(), new Gathering(new ArrayDeque<>(claim.unfinished()), new ArrayList<>()));
      }
    }
  }

  /** Keeps the messages that lie in a range, and returns the others. */
  List<Message> divert(List<Message> messages) {
    if (open.isEmpty()) {
      return messages;
    }
    List<Message> others = new ArrayList<>();
    for (Message message : messages) {
      reached(message.source(), message.offset());
      Gathering gathering = open.get(message.source());
      (gathering == null ? others : gathering.messages()).add(message);
      reached(message.source(), message.offset() + 1);
    }
    return others;
  }

  /** Notes that no more messages will come from below this offset. */
  void reached(SourceId source, long offset) {
    Gathering gathering = open.get(source);
    while (gathering != null && offset >= gathering.ranges().getFirst().end()) {
      InDoubtOffsetRange range = gathering.ranges().removeFirst();
      List<Message> messages = List.copyOf(gathering.messages());
      gathering.messages().clear();
      if (!messages.isEmpty()) {
        whenWhole.accept(
            new Block.Replay(
                messages, messages.stream().mapToLong(Message::heldBytes).sum(), range.inDoubt()));
      }
      if (gathering.ranges().isEmpty()) {
        open.remove(source);
        return;
      }
    }
  }
}
