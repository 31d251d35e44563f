package io.penstock.exporter.record;

import io.penstock.exporter.KeyRange;
import io.penstock.exporter.RangePosition;
import java.util.Objects;

/** Consecutive records of one range, each with the position to resume from after it. */
public final class RecordBatch extends EncodedBatch {
  private final KeyRange range;
  private final RecordPositions places;

  public RecordBatch(KeyRange range, RangePosition before) {
    this.range = range;
    places = new RecordPositions(before);
  }

  public KeyRange range() {
    return range;
  }

  @Override
  public String topic(int record) {
    return range.feed().topic();
  }

  @Override
  public Object value(int record) {
    return Objects.requireNonNull(super.value(record));
  }

  @Override
  public String origin(int record) {
    return "the row at " + places.after(record).after() + " of " + range.feed().selection();
  }

  public RecordPositions places() {
    return places;
  }

  /** Where to resume once the whole batch is delivered. */
  public RangePosition end() {
    return places.end();
  }
}
