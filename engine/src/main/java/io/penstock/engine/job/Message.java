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
   * The messages of a block that begins with this one, in the form in which the garbage collector
   * has the least work with them. They are kept so while they wait in case their span is refused.
   */
  default List<Message> compact(List<Message> block) {
    return block;
  }
}
