package io.penstock.testing.export;

import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.PostgresServer;
import java.util.ArrayList;
import java.util.List;

/** A test of {@code penstock export --log}, on a server whose log can be read. */
abstract class LogScenario extends CommandScenario {
  final String slot = store.database().name();

  private final List<String> seen = new ArrayList<>();

  LogScenario() {
    this(PostgresServer.withLog());
  }

  LogScenario(PostgresServer server) {
    super(new PostgresFixture(server));
    options.remove("--topic");
    options.put("--topic-prefix", topic + ".");
    options.put("--log", "true");
    options.put("--slot", slot);
    options.put("--job", topic);
  }

  String topicOf(String table) {
    return topic + ".public." + table;
  }

  /**
   * Runs the export, and returns the events of table {@code t} that are new since the last call.
   */
  List<String> exported(String... more) {
    run(more).succeeded();
    List<String> all = events("t");
    List<String> fresh = List.copyOf(all.subList(seen.size(), all.size()));
    seen.addAll(fresh);
    return fresh;
  }

  List<String> events(String table) {
    return LogEvents.summaries(topicOf(table));
  }

  Outcome slots(String... more) {
    List<String> command =
        new ArrayList<>(
            List.of("slots", "--url", options.get("--url"), "--user", options.get("--user")));
    command.addAll(List.of(more));
    return execute(command);
  }
}
