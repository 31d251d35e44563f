package io.penstock.benchmarks.export;

import io.penstock.benchmarks.ConnectorTrial;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.cli.demo.Event;
import io.penstock.cli.demo.EventTally;
import io.penstock.cli.demo.cluster.StackException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Exports a PostgreSQL table that has a primary key, as JSON. */
public final class PostgresExport implements Scenario {
  private static final int LONG_FACTOR = 7;

  private final Options options;
  private final Supplier<Stage> stage;
  private final Map<Integer, SourceTable> tables = new HashMap<>();

  public PostgresExport(Options options, Supplier<Stage> stage) {
    this.options = options;
    this.stage = stage;
  }

  @Override
  public String title() {
    return "Export from PostgreSQL as JSON";
  }

  @Override
  public List<Case> cases() {
    SourceContender penstock = SourceContender.penstock(options);
    List<Case> cases = new ArrayList<>();
    cases.add(new Case("export", Role.PENSTOCK, () -> command(options.rows)));
    cases.add(
        new Case(
            "source", Role.PENSTOCK, () -> connector(penstock, Map.of("value.format", "json"))));
    cases.add(
        new Case(
            "source-structs",
            Role.PENSTOCK,
            () -> connector(penstock, SourceContender.CONVERTING_TO_JSON)));
    for (SourceContender peer : SourceContender.peers(options)) {
      cases.add(new Case(peer.name(), Role.PEER, () -> connector(peer, Map.of())));
    }
    cases.add(new Case("copy-to", Role.LIMIT, () -> new CopyToTrial(table(options.rows))));
    cases.add(new Case("export-long", Role.ENDURANCE, () -> command(LONG_FACTOR * options.rows)));
    return cases;
  }

  @Override
  public List<Goal> goals() {
    return List.of(
        new Goal("export", SourceContender.CONFLUENT, 3),
        new Goal("source", SourceContender.CONFLUENT, 2));
  }

  private Trial command(int rows) {
    ExportInput input = table(rows).input();
    return new ExportCommandTrial(stage.get(), options, input.settings(Map.of()), topics(input));
  }

  private Trial connector(SourceContender contender, Map<String, String> format) {
    ExportInput input = table(options.rows).input();
    ExportedTopics topics = topics(input);
    return new ConnectorTrial(
        stage.get(),
        contender.startWorker(stage.get()),
        contender.settings(input.settings(format)),
        name -> topics.emptied());
  }

  private ExportedTopics topics(ExportInput input) {
    return new ExportedTopics(
        stage.get().kafka(), input, Stage.PARTITIONS, PostgresExport::checkEvent);
  }

  private SourceTable table(int rows) {
    return tables.computeIfAbsent(rows, SourceTable::new);
  }

  static long checkEvent(byte[] json) {
    Event event = EventTally.parse(json);
    if (!event.equals(Event.withId(event.id()))) {
      throw new StackException("The table has no such row: " + event);
    }
    return event.id();
  }
}
