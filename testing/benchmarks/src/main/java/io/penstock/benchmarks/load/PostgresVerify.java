package io.penstock.benchmarks.load;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.benchmarks.ConnectorTrial;
import io.penstock.benchmarks.Input;
import io.penstock.benchmarks.Measurement;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.benchmarks.store.PostgresEvents;
import io.penstock.benchmarks.store.PostgresInsert;
import io.penstock.cli.demo.Event;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.TempFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A worker loads a table, three rows are damaged, and {@code penstock verify} must find those. */
public final class PostgresVerify implements Scenario {
  private static final String HEAP = "256m";

  private final Options options;
  private final Supplier<Stage> stage;

  public PostgresVerify(Options options, Supplier<Stage> stage) {
    this.options = options;
    this.stage = stage;
  }

  @Override
  public String title() {
    return "Verify a PostgreSQL table";
  }

  @Override
  public Optional<String> ownConditions() {
    return Optional.of(
        "The command is timed from start to end, with heap %s. The load's rate is taken between 10%% and 90%%."
            .formatted(HEAP));
  }

  @Override
  public List<Case> cases() {
    return List.of(
        new Case("verify-avro", Role.PENSTOCK, () -> start(Input.AVRO, false)),
        new Case("verify-json", Role.PENSTOCK, () -> start(Input.JSON, false)),
        new Case("verify-keyed", Role.PENSTOCK, () -> start(Input.AVRO, true)));
  }

  private Trial start(Input input, boolean keyed) {
    PostgresEvents events =
        new PostgresEvents(
            options.rows, Event::withId, Event.COLUMNS + (keyed ? ", PRIMARY KEY (id)" : ""));
    Map<String, String> settings = stage.get().commonSettings(input, 1);
    settings.put("connector.class", PostgresInsert.PENSTOCK);
    settings.putAll(events.database().settings());
    settings.put("table.name.format", PostgresEvents.TABLE);
    settings.putAll(stage.get().penstockSettings(input));
    return new ConnectorTrial(
        stage.get(),
        stage.get().startWorker(List.of(Stage.penstockFolder())),
        settings,
        connector -> events.emptyTable(1, Role.PENSTOCK)) {
      @Override
      public String contender() {
        return "penstock verify";
      }

      @Override
      protected Measurement load(String name) {
        double loadRate = super.load(name).rowsPerSecond();
        events
            .database()
            .execute(
                "DELETE FROM events WHERE id = 11",
                "UPDATE events SET amount = amount + 0.01 WHERE id = 22",
                "INSERT INTO events SELECT * FROM events WHERE id = 33 ON CONFLICT DO NOTHING");
        // Without a key, an altered row is one that is missing and one that is extra.
        Measurement verified = verify(name, settings, keyed ? "1 +0 +0 +1" : "2 +1 +1 +0");
        return new Measurement(
            verified.rowsPerSecond(),
            verified.cpuMicrosPerRow(),
            List.of(
                "%.2f times the load's %,.0f rows/s"
                    .formatted(verified.rowsPerSecond() / loadRate, loadRate)));
      }
    };
  }

  /** {@code counts} is a pattern of the missing, extra, repeated and different rows. */
  private Measurement verify(String name, Map<String, String> settings, String counts) {
    try (TempFolder folder = TempFolder.create("verify")) {
      Path file = folder.resolve("connector.json");
      new ObjectMapper().writeValue(file.toFile(), Map.of("name", name, "config", settings));
      List<String> command =
          Commands.timed(
              "JDK_JAVA_OPTIONS=-Xmx" + HEAP + " " + String.join(" ", options.workerFlags),
              Checkout.resolve("bin/penstock").toString(),
              "verify",
              "--connector=" + file,
              "--bootstrap-server=" + stage.get().kafka().bootstrapServers());
      return Commands.time(
          options.rows,
          List.of(command),
          report -> {
            if (report
                .lines()
                .noneMatch(line -> line.matches(".*events +\\S+ +" + counts + " +0"))) {
              throw new StackException("The command did not find just the damage:\n" + report);
            }
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
