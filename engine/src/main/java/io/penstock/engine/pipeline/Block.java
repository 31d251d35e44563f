package io.penstock.engine.pipeline;

import io.penstock.engine.job.Message;
import java.util.List;
import java.util.concurrent.Future;

/** Messages on their way to the sender. */
sealed interface Block {
  int size();

  /** Messages that a parser is working on. */
  record Parsing(int size, Future<ParsedBlock> parsed) implements Block {}

  /**
   * An unfinished range, which the sender parses and loads by itself.
   *
   * @param inDoubt whether it must not be split
   */
  record Replay(List<Message> messages, long heldBytes, boolean inDoubt) implements Block {
    @Override
    public int size() {
      return messages.size();
    }
  }
}
