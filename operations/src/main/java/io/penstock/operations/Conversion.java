package io.penstock.operations;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.connector.PenstockSinkConnector;
import io.penstock.connector.sink.SinkSettings;
import io.penstock.connector.sink.UnknownSettings;
import io.penstock.connector.sink.UnsafeSettings;
import io.penstock.engine.job.LoadJob;
import io.penstock.operations.sink.Connector;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.failure.Secrets;
import io.penstock.spi.store.StoreSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;

/** Turns the settings of Confluent's, Debezium's or ClickHouse's sink into Penstock's. */
public final class Conversion {
  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "(?i).*(password|passwd|secret|token|jaas\\.config|user\\.info|(keystore|private|api)\\.key).*");

  private final Map<String, String> settings;
  private final List<String> notes = new ArrayList<>();

  public Conversion(Connector other) {
    settings = new LinkedHashMap<>(other.settings());
    String type = settings.getOrDefault("connector.class", "").trim();
    switch (type) {
      case "io.confluent.connect.jdbc.JdbcSinkConnector" -> fromConfluent();
      case "io.debezium.connector.jdbc.JdbcSinkConnector" -> fromDebezium();
      case "com.clickhouse.kafka.connect.ClickHouseSinkConnector" -> fromClickHouse();
      default ->
          throw new FatalException(
              "connector.class is \"%s\". Only the full class name of Confluent's or Debezium's JDBC sink, or of ClickHouse's sink, can be converted."
                  .formatted(type));
    }
    settings.put("connector.class", PenstockSinkConnector.class.getName());
    settings.put("consumer.override.isolation.level", "read_committed");
    notes.add(
        "Delivery is exactly once, with offsets in the table penstock_offsets, which the user must be able to create. Aborted transactions are not loaded.");
    notes.add(
        "Keep the connector's name and stop the old one cleanly, so that Penstock"
            + " continues from its consumer group's offsets.");
    if (!settings.containsKey("max.retries")) {
      notes.add("An outage is retried without limit; max.retries sets one.");
    }
    checkAsTheSinkWould();
    settings.replaceAll(this::withoutSecret);
  }

  /** What {@code POST /connectors} takes. */
  public String json() {
    ObjectNode json =
        new ObjectMapper().createObjectNode().put("name", settings.getOrDefault("name", ""));
    settings.forEach(json.putObject("config")::put);
    json.withObjectProperty("config").remove("name");
    return json.toPrettyString();
  }

  /** A sentence or two on each change of behaviour. */
  public List<String> notes() {
    return notes.stream().map(Secrets::hide).toList();
  }

  private void fromConfluent() {
    String unit =
        settings.getOrDefault("timestamp.precision.mode", "").equalsIgnoreCase("nanoseconds")
            ? "nanos"
            : "micros";
    listOf(take("timestamp.fields.list", ""))
        .forEach(field -> settings.put("column." + field + ".timestamp.unit", unit));
    settings.remove("timestamp.precision.mode");
    mapDottedTopics(UnaryOperator.identity());
    if (settings.getOrDefault("value.converter", "").endsWith("StringConverter")) {
      settings.putIfAbsent("string.output.value.column.name", "record_value");
    }
    if (!take("replace.null.with.default", "true").equalsIgnoreCase("false")) {
      notes.add("A null stays null, where the old sink stored the field's default.");
    }
    if (!take("date.calendar.system", "LEGACY").equalsIgnoreCase("PROLEPTIC_GREGORIAN")) {
      notes.add("Dates before 1582 are Gregorian, where the old sink took them as Julian.");
    }
    if (!take("date.timezone", "DB_TIMEZONE").equalsIgnoreCase("UTC")
        && !settings.getOrDefault("db.timezone", "UTC").equals("UTC")) {
      notes.add("A date is no longer shifted into db.timezone, so it can differ by a day.");
    }
    if (Boolean.parseBoolean(settings.get("auto.create"))
        || Boolean.parseBoolean(settings.get("auto.evolve"))) {
      notes.add(
          "A new column for Connect's Timestamp has a time zone. Run penstock preview to see all new columns' types.");
    }
    drop("trim\\.sensitive\\.log", "The log hides values unless errors.log.include.messages=true.");
  }

  private void fromDebezium() {
    rename("connection.username", "connection.user");
    rename("collection.name.format", "table.name.format");
    rename("primary.key.mode", "pk.mode");
    rename("primary.key.fields", "pk.fields");
    rename("database.time_zone", "db.timezone");
    rename("use.time.zone", "db.timezone");
    rename("flush.max.retries", "max.retries");
    if (settings.getOrDefault("field.include.list", "").contains(":")) {
      drop(
          "field\\.include\\.list",
          "It names topics, so all fields now load. Set tables.<alias>.fields.whitelist for each table.");
    }
    rename("field.include.list", "fields.whitelist");
    if (take("schema.evolution", "none").equalsIgnoreCase("basic")) {
      settings.put("auto.create", "true");
      settings.put("auto.evolve", "true");
    }
    settings.put("cdc.format", "debezium");
    // For change events these default otherwise here.
    settings.putIfAbsent("insert.mode", "insert");
    settings.putIfAbsent("delete.enabled", "false");
    settings.putIfAbsent("truncate.enabled", "false");
    notes.add(
        "Records are read as Debezium's change events, whole or unwrapped. For plain records, remove cdc.format.");
    mapDottedTopics(topic -> topic.replace('.', '_'));
    drop("use\\.reduction\\.buffer", "Changes to a key are merged wherever that is safe.");
    drop(
        "quote\\.identifiers",
        "Names are always quoted, so table names must match the database's exactly,"
            + " including case.");
    drop(
        "connection\\.(pool\\..*|provider)|flush\\..*|hibernate\\..*|dialect\\..*|\\w+\\.naming\\.strategy",
        "Penstock has no equivalent.");
  }

  private void fromClickHouse() {
    settings.put(
        StoreSettings.URL,
        "jdbc:clickhouse:%s://%s:%s/%s"
            .formatted(
                Boolean.parseBoolean(take("ssl", "false")) ? "https" : "http",
                take("hostname", "localhost"),
                take("port", "8443"),
                take("database", "default")));
    settings.put(StoreSettings.USER, take("username", "default"));
    rename("password", StoreSettings.PASSWORD);
    rename("topic2TableMap", "topic.table.map");
    settings.computeIfPresent("topic.table.map", (key, map) -> map.replace('=', ':'));
    settings
        .entrySet()
        .removeIf(
            setting ->
                setting.getKey().startsWith("buffer") && setting.getValue().trim().equals("0"));
    rename("bufferCount", "commit.rows");
    rename("bufferFlushTime", "commit.interval.ms");
    if (Boolean.parseBoolean(take("customInsertFormat", "false"))) {
      settings.put(
          "value.format", take("insertFormat", "json").equalsIgnoreCase("json") ? "json" : "csv");
      notes.add(
          "Penstock parses the values itself, as value.format says. For tabs between fields, set csv.delimiter.");
    }
    settings.remove("exactlyOnce");
    settings.put("unknown.fields", "ignore");
    notes.add("A field with no column is dropped, as before. To reject it, remove unknown.fields.");
    notes.add(
        "State in Keeper is not read, so let the old connector's lag reach zero before you stop it.");
    notes.add("Each table needs a deduplication window; validation prints the ALTER.");
    notes.add("A bad record goes to the dead-letter topic alone, and not with its batch.");
    drop("clickhouseSettings", "Put these into the user's profile on the server.");
    // Only that sink spells keys in camel case.
    drop("[a-z]+[A-Z]\\w*|client_version", "Penstock has no equivalent.");
  }

  /** Here a dot in a topic's name is part of the table's name, and in both JDBC sinks it is not. */
  private void mapDottedTopics(UnaryOperator<String> spelling) {
    String format = settings.getOrDefault("table.name.format", "${topic}");
    if (!format.contains("${topic}")) {
      return;
    }
    if (settings.containsKey("topics.regex") || settings.containsKey("transforms")) {
      notes.add(
          "A dot in a topic's name now stays in its table's name. Name the tables of such topics in topic.table.map.");
    }
    String map =
        listOf(settings.getOrDefault("topics", "")).stream()
            .filter(topic -> topic.contains("."))
            .map(topic -> topic + ":" + format.replace("${topic}", spelling.apply(topic)))
            .collect(joining(","));
    if (!map.isEmpty()) {
      settings.put("topic.table.map", map);
    }
  }

  /**
   * Removes the keys that the sink has no use for, and tells of anything else that it would refuse.
   */
  private void checkAsTheSinkWould() {
    UnknownSettings.find(settings, SinkSettings.definition().names())
        .forEach(
            (key, advice) -> {
              settings.remove(key);
              notes.add(key + " is left out. " + advice.replaceFirst("^.*?; remove it\\. ", ""));
            });
    Map<String, String> known = new HashMap<>(settings);
    known.computeIfPresent(StoreSettings.URL, (key, url) -> url.startsWith("${") ? "jdbc:" : url);
    known.values().removeIf(value -> value.matches("\\$\\{\\w+:.*}"));
    try {
      SinkSettings parsed = SinkSettings.parse(known);
      var unused = new LoadJob(parsed.all());
      UnsafeSettings.refuse(parsed);
    } catch (FatalException | ConfigException e) {
      Exception named = e instanceof FatalException fatal ? fatal.withSettingNamed() : e;
      notes.add("Fix this before you deploy. " + named.getMessage());
    }
  }

  private String withoutSecret(String key, String value) {
    if (value.isEmpty() || value.matches("\\$\\{\\w+:[^}]*}")) {
      return value;
    }
    if (key.equals(StoreSettings.PASSWORD)) {
      notes.add(
          "The password is not printed. Put it back, or give the worker PENSTOCK_PASSWORD and an env config provider.");
      return "${env:PENSTOCK_PASSWORD}";
    }
    String shown =
        SECRET_KEY.matcher(key).matches()
            ? Reason.HIDDEN
            : Secrets.hide(value).replaceFirst("^(jdbc:oracle:\\w+:[^/@]+/).*@", "$1[hidden]@");
    if (!shown.equals(value)) {
      notes.add("A secret in " + key + " is not printed. Put it back in place of [hidden].");
    }
    return shown;
  }

  private String take(String key, String otherwise) {
    return Objects.requireNonNullElse(settings.remove(key), otherwise).trim();
  }

  private void rename(String key, String ours) {
    String value = settings.remove(key);
    if (value != null) {
      settings.put(ours, value);
    }
  }

  private void drop(String keys, String why) {
    for (String key : List.copyOf(settings.keySet())) {
      if (key.matches(keys)) {
        settings.remove(key);
        notes.add(key + " is left out. " + why);
      }
    }
  }

  private static List<String> listOf(String text) {
    return Stream.of(text.split(",")).map(String::trim).filter(item -> !item.isEmpty()).toList();
  }
}
