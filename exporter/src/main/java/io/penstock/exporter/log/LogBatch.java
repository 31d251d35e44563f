package io.penstock.exporter.log;

import io.penstock.exporter.event.KeyHeader;
import io.penstock.exporter.record.EncodedBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Records of any tables, each with the state to resume from after it. */
public final class LogBatch extends EncodedBatch {
  private final List<String> topics = new ArrayList<>();
  private final Map<Integer, KeyHeader> headers = new HashMap<>();
  private IntFunction<LogState> states = record -> LogState.NONE;
  private LogState end = LogState.NONE;

  LogBatch() {}

  @Override
  public String topic(int record) {
    return topics.get(record);
  }

  @Override
  public @Nullable KeyHeader header(int record) {
    return headers.isEmpty() ? null : headers.get(record);
  }

  @Override
  public String origin(int record) {
    return "a change event";
  }

  /**
   * The state after each record. Few are ever asked for, so they are made on demand, and this may
   * be kept without keeping the records.
   */
  public IntFunction<LogState> states() {
    return states;
  }

  public LogState end() {
    return end;
  }

  void add(
      String topic,
      @Nullable Object key,
      @Nullable Object value,
      @Nullable KeyHeader header,
      int bytes) {
    if (header != null) {
      headers.put(size(), header);
    }
    topics.add(topic);
    add(key, value, bytes);
  }

  /** For a batch of one record at most. */
  LogBatch finish(LogState atEnd) {
    return finish(record -> atEnd, atEnd);
  }

  /** The last record has the state at the end, since nothing between the two made a record. */
  LogBatch finish(IntFunction<LogState> afterRecord, LogState atEnd) {
    int last = size() - 1;
    states = record -> record == last ? atEnd : afterRecord.apply(record);
    end = atEnd;
    return this;
  }
}
