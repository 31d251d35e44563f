package io.penstock.operations.letters;

import io.penstock.connector.sink.Partitions;
import io.penstock.spi.offset.SourceId;
import java.util.function.Predicate;

/**
 * The last of some records of a partition whose rows are not known.
 *
 * @param timestamp none of the records is newer than this
 * @param hold what becomes of a letter that it may follow
 */
record UnknownChange(SourceId source, long offset, long timestamp, Hold hold) {
  /**
   * Whether it may be a newer change of the row of a letter with this timestamp.
   *
   * @param mayFeed whether a topic may write to the row's table
   */
  boolean mayFollow(Letter.Origin letter, long letterTimestamp, Predicate<String> mayFeed) {
    return source.equals(Partitions.sourceOf(letter.partition()))
        ? offset > letter.offset()
        : timestamp >= letterTimestamp && mayFeed.test(source.name());
  }
}
