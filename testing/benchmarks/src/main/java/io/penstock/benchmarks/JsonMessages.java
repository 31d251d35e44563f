package io.penstock.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.penstock.benchmarks.store.PostgresEvents;
import io.penstock.benchmarks.store.PostgresInsert;
import io.penstock.cli.demo.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Inserts the same events into PostgreSQL from the kinds of JSON message that applications send.
 */
final class JsonMessages implements Scenario {
  private static final String PLAIN = "messages-plain";
  private static final String NEW_NAMES = "messages-new-";
  private static final String GATHERING = NEW_NAMES + "column";
  private static final Map<String, String> ID_FROM_ENVELOPE =
      Map.of("value.root", "data", "column.id.source", "value.id");
  private static final int EVENTS_IN_LIST = 50;
  private static final double LEAST_SHARE_OF_RATE = 0.8;
  private static final double MOST_TIMES_CPU = 3;

  private final Options options;
  private final Supplier<Stage> stage;
  private final Supplier<PostgresEvents> events;
  private final Supplier<PostgresEvents> gatheredEvents;

  JsonMessages(Options options, Supplier<Stage> stage) {
    this.options = options;
    this.stage = stage;
    this.events = new Lazy<>(() -> new PostgresEvents(options.rows));
    this.gatheredEvents =
        new Lazy<>(
            () -> new PostgresEvents(options.rows, JsonMessages::withGathered, Event.COLUMNS));
  }

  @Override
  public String title() {
    return "Kinds of JSON message into PostgreSQL";
  }

  @Override
  public List<Case> cases() {
    return List.of(
        of(PLAIN, 1, JsonMessages::plain, Map.of()),
        of("messages-array", EVENTS_IN_LIST, this::list, Map.of()),
        of("messages-root", 1, id -> wrapped(plain(id)), Map.of("value.root", "data")),
        of(
            "messages-root-list",
            EVENTS_IN_LIST,
            n -> wrapped(list(n)),
            Map.of("value.root", "data")),
        of("messages-root-column", 1, JsonMessages::withIdInEnvelope, ID_FROM_ENVELOPE),
        of(
            NEW_NAMES + "envelope",
            1,
            id -> "{\"k" + id + "\":1," + withIdInEnvelope(id).substring(1),
            ID_FROM_ENVELOPE),
        of("messages-flatten", 1, JsonMessages::nested, Map.of("value.flatten", "true")),
        // A null is the only value of an unknown field that is not rejected.
        of(NEW_NAMES + "reject", 1, id -> withNewName(id, "null"), Map.of()),
        of(NEW_NAMES + "ignore", 1, id -> withNewName(id, "1"), Map.of("unknown.fields", "ignore")),
        of(
            GATHERING,
            1,
            id -> withNewName(id, "1").replaceFirst("\"campaign\":[^,]*,", ""),
            Map.of("unknown.fields", "column", "unknown.fields.column", "campaign")));
  }

  @Override
  public List<String> conclusions(Map<String, Result> results) {
    List<String> lines = new ArrayList<>();
    Result plain = results.get(PLAIN);
    for (Case other : cases()) {
      Result result = results.get(other.name());
      if (plain != null && result != null && !other.name().equals(PLAIN)) {
        lines.add(
            other.name().startsWith(NEW_NAMES)
                ? compareCpu(result, plain)
                : compareRates(result, plain));
      }
    }
    return lines;
  }

  private static String compareRates(Result result, Result plain) {
    double share = result.rate() / plain.rate();
    return "%s has %.0f%% of the plain rate. Goal: %.0f%%, %s."
        .formatted(
            result.of().name(),
            100 * share,
            100 * LEAST_SHARE_OF_RATE,
            share >= LEAST_SHARE_OF_RATE ? "met" : "missed");
  }

  private static String compareCpu(Result result, Result plain) {
    double times =
        result.cpuMicrosPerRow(MeasuredProcess.WORKER).orElseThrow()
            / plain.cpuMicrosPerRow(MeasuredProcess.WORKER).orElseThrow();
    return "%s takes %.1f times the worker's CPU time. Goal: at most %.0f, %s."
        .formatted(
            result.of().name(), times, MOST_TIMES_CPU, times <= MOST_TIMES_CPU ? "met" : "missed");
  }

  private Case of(
      String name, int eventsEach, LongFunction<String> message, Map<String, String> more) {
    return new Case(
        name,
        Role.PENSTOCK,
        () -> {
          long messages = (options.rows + eventsEach - 1L) / eventsEach;
          stage
              .get()
              .fillOnce(name, Stage.PARTITIONS, messages, n -> message.apply(n).getBytes(UTF_8));
          PostgresEvents table = (name.equals(GATHERING) ? gatheredEvents : events).get();
          Map<String, String> settings = stage.get().commonSettings(Input.JSON, name);
          settings.put("connector.class", PostgresInsert.PENSTOCK);
          settings.putAll(table.database().settings());
          settings.put("table.name.format", PostgresEvents.TABLE);
          settings.putAll(more);
          settings.putAll(stage.get().penstockSettings(Input.JSON));
          return new ConnectorTrial(
              stage.get(),
              stage.get().startWorker(List.of(Stage.penstockFolder())),
              settings,
              connector -> table.emptyTable(1, Role.PENSTOCK));
        });
  }

  private static String plain(long id) {
    return new String(Event.withId(id).json(), UTF_8);
  }

  private String list(long number) {
    long first = number * EVENTS_IN_LIST;
    return LongStream.range(first, Math.min(first + EVENTS_IN_LIST, options.rows))
        .mapToObj(JsonMessages::plain)
        .collect(joining(",", "[", "]"));
  }

  private static String wrapped(String data) {
    return "{\"specversion\":\"1.0\",\"type\":\"shop.event\",\"source\":\"/shop\",\"data\":"
        + data
        + "}";
  }

  /** As in CloudEvents, where the event's id is beside its data. */
  private static String withIdInEnvelope(long id) {
    String member = "\"id\":" + id + ",";
    return "{" + member + wrapped(plain(id).replace(member, "")).substring(1);
  }

  /** Makes an object of each field with an underscore in its name, such as user_id. */
  private static String nested(long id) {
    return plain(id).replaceAll("\"(\\w+)_(\\w+)\":([^,}]*)", "\"$1\":{\"$2\":$3}");
  }

  private static String withNewName(long id, String value) {
    return "{\"k" + id + "\":" + value + "," + plain(id).substring(1);
  }

  /** The event whose campaign column has gathered its unknown field. */
  private static Event withGathered(long id) {
    Event event = Event.withId(id);
    return new Event(
        id,
        event.userId(),
        event.createdAt(),
        event.kind(),
        event.country(),
        event.page(),
        "{\"k" + id + "\":1}",
        event.amount(),
        event.quantity(),
        event.score(),
        event.mobile(),
        event.sessionId());
  }
}
