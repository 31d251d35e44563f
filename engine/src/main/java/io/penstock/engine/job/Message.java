package io.penstock.engine.job;

import io.penstock.engine.record.RecordParts;
import java.util.List;

/** One message of a source. It is immutable, loads whole or not at all, and may hold many rows. */
public interface Message extends RecordParts {

  /** What the source needs to recognise this message when it resumes after it. */
  String fingerprint();

  long valueBytes();

  /** All the memory that stays in use while the message is kept. */
  long heldBytes();

  /** Where the message comes from, for errors. */
  String place();

  /** The record that its rows are made of, which for a dead letter is the one that was rejected. */
  default RecordParts content() {
    return this;
  }

  /**
   * Returns the same messages in a form that is cheaper for the garbage collector to keep, as they
   * must be kept in case their span is refused. The result may hold new instances, but it returns
   * the same instance each time for an index.
   *
   * @param block messages of which this is the first
   */
  default List<Message> compact(List<Message> block) {
    return block;
  }
}
