package io.penstock.testing.contract;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;

/**
 * Generates the events of a web shop. Its clients come in generations, each of which sends some
 * fields in a way that the types of the one before cannot hold.
 */
final class Clickstream {
  static final int GENERATIONS = 4;

  private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");
  private static final String[] NOTES = {"true", "12345", "[urgent] call me", "", "null", "{"};

  private final Random random;

  Clickstream(long seed) {
    random = new Random(seed);
  }

  ObjectNode event(int id, int generation) {
    ObjectNode event = JsonNodeFactory.instance.objectNode().put("id", id);
    Instant time = START.plusMillis(random.nextInt(Integer.MAX_VALUE));
    String user = new UUID(random.nextLong(), random.nextLong()).toString();
    event.put(
        "ts",
        DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
            time.atOffset(ZoneOffset.ofHours(generation))));
    event.put("visitor", generation == 3 ? user.toUpperCase(Locale.ROOT) : user);
    event.put("seen", generation == 2 ? "never" : time.toString());
    event.put("born", generation == 3 ? "0001-01-01" : time.toString().substring(0, 10));
    event.put("note", generation == 0 ? null : NOTES[random.nextInt(NOTES.length)]);
    putNumbers(event, generation);
    putNested(event, generation);
    if (generation == 1) {
      event.put("consent", "unknown");
    } else {
      event.put("consent", random.nextBoolean());
    }
    if (generation > 1) {
      event.put("campaign" + random.nextInt(3), "spring " + id);
    }
    // Any field but the id may be missing.
    event.properties().removeIf(field -> !field.getKey().equals("id") && random.nextInt(5) == 0);
    return event;
  }

  private void putNumbers(ObjectNode event, int generation) {
    event.put("price", BigDecimal.valueOf(random.nextInt(100_000), generation == 0 ? 0 : 2));
    event.put("trace", new BigInteger(generation < 2 ? 62 : 64, random));
    switch (generation) {
      case 0 -> event.put("score", random.nextInt(2));
      case 1 -> event.put("score", random.nextInt(8) / 8.0);
      case 2 -> event.put("score", random.nextDouble());
      default -> event.put("score", random.nextDouble() * 1e-25);
    }
    if (generation == 3) {
      event.put("zip", "0" + random.nextInt(1000, 10_000));
    } else {
      event.put("zip", random.nextInt(10_000, 100_000));
    }
  }

  private void putNested(ObjectNode event, int generation) {
    event.putArray("tags").add(random.nextInt(9));
    if (generation > 1) {
      event.withArray("tags").add("7").addNull();
    }
    ObjectNode context = event.putObject("context");
    context.putObject("device").put("os", "ånd\"roid").put("width", random.nextInt(4000));
    if (generation > 0) {
      context.put("amount", new BigDecimal("12345678901234567.89")).put("zip", "01234");
    }
  }
}
