package io.penstock.connector.sink;

import io.penstock.connector.monitor.Monitoring;
import io.penstock.engine.job.LoadJob;
import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.Redaction;
import io.penstock.spi.store.StoreSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;

/** The sink's settings: those of a load, a few of its own, and those of Connect that it reads. */
public record SinkSettings(Settings all) {
  static final String ISOLATION_CONFIRMED = "isolation.level.confirmed";
  static final String DROP_ALLOWED = "errors.drop.allowed";
  static final String MAX_RETRIES = "max.retries";
  static final String RETRY_BACKOFF = "retry.backoff.ms";
  static final String CHECK_INTERVAL = "offsets.check.interval.ms";
  static final String ADMIN_PREFIX = "kafka.admin.";
  static final String ADMIN_SERVERS = ADMIN_PREFIX + "bootstrap.servers";

  static final String TOLERANCE = "errors.tolerance";
  static final String DEAD_LETTER_TOPIC = "errors.deadletterqueue.topic.name";
  static final String DEAD_LETTER_ACKS = "producer.override.acks";
  static final String ISOLATION = "consumer.override.isolation.level";
  static final String OFFSET_RESET = "consumer.override.auto.offset.reset";
  private static final String BYTES_CONVERTER =
      "org.apache.kafka.connect.converters.ByteArrayConverter";

  public static ConfigDef definition() {
    ConfigDef definition = new ConfigDef();
    LoadJob.define(definition);
    new SettingGroup(definition, "Connection")
        .add(
            MAX_RETRIES,
            ConfigDef.Type.INT,
            -1,
            ConfigDef.Range.atLeast(-1),
            "How many consecutive times to retry when the store or the schema registry is unavailable, before the task fails. -1 means no limit.")
        .add(
            RETRY_BACKOFF,
            ConfigDef.Type.INT,
            3000,
            ConfigDef.Range.atLeast(0),
            "The longest wait between retries. The first retries come sooner.");

    new SettingGroup(definition, "Delivery")
        .add(
            ISOLATION_CONFIRMED,
            ConfigDef.Type.BOOLEAN,
            false,
            "Set this to `true` if the worker already gives its consumers `isolation.level=read_committed`. Otherwise, `exactly_once` requires `"
                + ISOLATION
                + "=read_committed`.")
        .add(
            CHECK_INTERVAL,
            ConfigDef.Type.INT,
            3000,
            ConfigDef.Range.atLeast(0),
            "How often an idle task checks its stored offsets, so that it can reload rows that a restore or a failover has lost. With 0, it checks only when a record arrives, which lets a serverless database sleep.")
        .add(
            ADMIN_SERVERS,
            ConfigDef.Type.STRING,
            null,
            "The Kafka brokers, for optional checks when a task resumes: which records have expired, and how many partitions a topic has. Other Admin client settings also take the prefix `"
                + ADMIN_PREFIX
                + "`.");
    new SettingGroup(definition, "Bad records")
        .add(
            DROP_ALLOWED,
            ConfigDef.Type.BOOLEAN,
            false,
            "Whether to allow `errors.tolerance=all` without a dead-letter topic. Rejected records are then only logged.");
    Monitoring.define(definition);
    return definition;
  }

  public static SinkSettings parse(Map<String, String> properties) {
    Map<String, String> completed = new HashMap<>(properties);
    completed.values().removeIf(Objects::isNull);
    if (completed.containsKey("name")) {
      completed.putIfAbsent(StoreSettings.OFFSETS_NAME, completed.get("name"));
    }
    return new SinkSettings(new Settings(definition(), completed));
  }

  /** The trimmed value of one of Connect's own settings, or the empty string. */
  String raw(String key) {
    return all.originalsStrings().getOrDefault(key, "").trim();
  }

  Redaction redaction() {
    return Redaction.of(all.originalsStrings());
  }

  boolean toleratesErrors() {
    return raw(TOLERANCE).equalsIgnoreCase("all");
  }

  /** Whether each record's key and value are sure to reach the task as they are in the topic. */
  boolean keepsBytes() {
    return raw("transforms").isEmpty()
        && raw("key.converter").equals(BYTES_CONVERTER)
        && raw("value.converter").equals(BYTES_CONVERTER);
  }

  boolean hasOneTask() {
    return List.of("", "1").contains(raw("tasks.max"));
  }
}
