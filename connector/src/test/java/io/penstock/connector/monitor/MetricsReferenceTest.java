package io.penstock.connector.monitor;

import io.penstock.connector.GeneratedPage;
import io.penstock.exporter.ExportStats;
import io.penstock.spi.metrics.Metric;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class MetricsReferenceTest {
  @Test
  void theReferenceMatchesTheDefinitions() throws IOException {
    GeneratedPage.check(
        "metrics.md",
        render(SinkMonitor.TYPE, SinkReading.METRICS)
            + render(ExportStats.TYPE, ExportStats.METRICS));
  }

  private static String render(String type, List<? extends Metric<?>> metrics) {
    return metrics.stream()
        .map(metric -> "| `%s` | %s |\n".formatted(metric.name(), metric.description()))
        .collect(
            Collectors.joining(
                "", "\n## `type=" + type + "`\n\n| Attribute | Meaning |\n|---|---|\n", ""));
  }
}
