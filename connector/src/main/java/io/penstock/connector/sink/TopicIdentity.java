package io.penstock.connector.sink;

import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** Compares the id of the topic that a partition's offsets refer to with the id it has now. */
final class TopicIdentity {
  private @Nullable String ofOffsets;
  private @Nullable String current;

  /** Null while the topic is deleted, and on brokers that have no topic ids. */
  private @Nullable Uuid watched;

  @Nullable String ofOffsets() {
    return ofOffsets;
  }

  /** Takes the id, if any, that was kept with an offset. */
  void recall(@Nullable String id) {
    if (id != null) {
      ofOffsets = id;
    }
  }

  /** Takes the id that the consumer has at this moment. */
  void watch(@Nullable Uuid id) {
    if (id != null && !id.equals(watched)) {
      see(id.toString());
    }
    watched = id;
  }

  /** Takes the id that the Admin client found, which counts only if the consumer has none. */
  void inspect(@Nullable String id) {
    if (id != null && watched == null) {
      see(id);
    }
  }

  boolean isWatched() {
    return watched != null;
  }

  boolean isReplaced() {
    return current != null && !current.equals(ofOffsets);
  }

  /** Notes that offsets refer to the present topic from now on. */
  void acceptReplacement() {
    ofOffsets = current;
  }

  private void see(String id) {
    current = id;
    if (ofOffsets == null) {
      ofOffsets = id;
    }
  }
}
