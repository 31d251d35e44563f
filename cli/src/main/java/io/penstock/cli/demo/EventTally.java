package io.penstock.cli.demo;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.loader.kafka.KafkaClients;
import io.penstock.loader.kafka.Topics;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.Map;

/** Checks that a place holds exactly the events numbered 0 to {@code count - 1}. */
public final class EventTally {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  /** Above any event's time in milliseconds, and below any in microseconds. */
  private static final long MILLIS_LIMIT = 100_000_000_000_000L;

  private final String place;
  private final int count;
  private final BitSet seen;

  /** The place, such as "The table", begins the messages. */
  public EventTally(String place, int count) {
    this.place = place;
    this.count = count;
    seen = new BitSet(count);
  }

  /** Reads a topic of exported rows, as a reader of committed records sees it. */
  public static void checkTopic(String servers, String topic, int count) {
    EventTally tally = new EventTally("Topic " + topic, count);
    try (Topics topics = new Topics(new KafkaClients(Map.of("bootstrap.servers", servers)))) {
      topics.readCommitted(topic, record -> tally.add(parse(record.value())));
    }
    tally.requireAll();
  }

  void add(Event found) {
    long id = found.id();
    if (id < 0 || id >= count || !found.equals(Event.withId(id))) {
      throw new StackException(place + " holds a row that was not sent: " + found);
    }
    if (seen.get((int) id)) {
      throw new StackException(place + " holds event " + id + " more than once");
    }
    seen.set((int) id);
  }

  void requireAll() {
    if (seen.cardinality() < count) {
      throw new StackException(place + " lacks event " + seen.nextClearBit(0));
    }
  }

  /** Through JsonConverter, the time is a count of milliseconds or microseconds. */
  public static Event parse(byte[] json) {
    JsonNode row;
    try {
      row = JSON.readTree(json);
    } catch (IOException e) {
      throw new StackException("A record is not JSON", e);
    }
    JsonNode time = row.path("created_at");
    return new Event(
        row.path("id").asLong(-1),
        row.path("user_id").asInt(),
        time.isNumber()
            ? Instant.EPOCH.plus(
                time.asLong(), time.asLong() < MILLIS_LIMIT ? ChronoUnit.MILLIS : ChronoUnit.MICROS)
            : Instant.parse(time.asText().replaceFirst("Z?$", "Z")),
        row.path("kind").asText(),
        row.path("country").asText(),
        row.path("page").asText(),
        row.path("campaign").textValue(),
        row.path("amount").decimalValue().setScale(2),
        row.path("quantity").asInt(),
        row.path("score").asDouble(),
        row.path("mobile").asBoolean(),
        row.path("session_id").asLong());
  }
}
