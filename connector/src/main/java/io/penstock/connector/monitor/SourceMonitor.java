package io.penstock.connector.monitor;

import io.penstock.exporter.ExportMetrics;
import io.penstock.exporter.ExportStats;
import io.penstock.spi.config.Settings;
import io.penstock.spi.metrics.TaskBean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows a source task's figures in JMX and the log. The task's thread calls it. */
public final class SourceMonitor {
  private static final Logger LOG = LoggerFactory.getLogger(SourceMonitor.class);

  private final Monitoring monitoring;
  private final ExportMetrics metrics;
  private final TaskBean<ExportStats> bean;
  private ExportStats reported;

  public SourceMonitor(Settings settings, ExportMetrics metrics) {
    this.metrics = metrics;
    monitoring = new Monitoring(settings);
    reported = metrics.read();
    bean =
        TaskBean.register(ExportStats.TYPE, monitoring.task(), ExportStats.METRICS, metrics::read);
  }

  /** To be called after each poll. */
  public void polled() {
    if (monitoring.isReportDue()) {
      ExportStats now = metrics.read();
      LOG.info("Task {}: {}", monitoring.task(), new SourceReport(now.since(reported)).line());
      reported = now;
    }
  }

  public void close() {
    bean.close();
  }
}
