package io.penstock.connector.sink;

import io.penstock.connector.monitor.Monitoring;
import java.lang.management.ManagementFactory;
import java.util.OptionalLong;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * What the worker's JMX metrics say about a task's dead letters. Connect has no other way to tell a
 * task of a dead letter that failed at once, or of one for a converter's or transform's error. Each
 * figure is empty if the worker has its JMX reporter switched off.
 */
final class DeadLetterMetrics {
  private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();
  private final @Nullable ObjectName errors;
  private final @Nullable ObjectName producer;

  DeadLetterMetrics(SinkSettings settings) {
    String connector = settings.raw("name");
    String task = settings.raw(Monitoring.TASK);
    String clientId = settings.raw("producer.override.client.id");
    errors = find("kafka.connect:type=task-error-metrics,task=" + task, "connector", connector);
    producer =
        find(
            "kafka.producer:type=producer-metrics",
            "client-id",
            clientId.isEmpty() ? "connector-dlq-producer-" + connector + "-" + task : clientId);
  }

  /** How many dead letters were handed to the producer, by the task or by Connect itself. */
  OptionalLong requests() {
    return read(errors, "deadletterqueue-produce-requests");
  }

  /** A failure is counted before its future completes, and before its buffer is freed. */
  OptionalLong failures() {
    return read(errors, "deadletterqueue-produce-failures");
  }

  /** The producer keeps each record in its buffer until the broker has answered. */
  boolean hasUnanswered() {
    OptionalLong available = read(producer, "buffer-available-bytes");
    return available.isPresent()
        && available.getAsLong() < read(producer, "buffer-total-bytes").orElse(0);
  }

  private OptionalLong read(@Nullable ObjectName bean, String attribute) {
    try {
      return bean != null && server.getAttribute(bean, attribute) instanceof Number value
          ? OptionalLong.of(value.longValue())
          : OptionalLong.empty();
    } catch (JMException unregistered) {
      return OptionalLong.empty();
    }
  }

  /** Kafka quotes a value only if it has unusual characters. */
  private @Nullable ObjectName find(String otherKeys, String key, String value) {
    try {
      return server.queryNames(new ObjectName(otherKeys + "," + key + "=*"), null).stream()
          .filter(
              bean ->
                  bean.getKeyProperty(key).equals(value)
                      || bean.getKeyProperty(key).equals(ObjectName.quote(value)))
          .findFirst()
          .orElse(null);
    } catch (JMException malformedName) {
      return null;
    }
  }
}
