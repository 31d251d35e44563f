package io.penstock.connector.sink;

import io.penstock.core.failure.Reason;
import io.penstock.core.failure.Redaction;
import io.penstock.core.pipeline.Rejection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands rejected records to Connect's dead-letter topic and error log, on the task's thread. */
final class RejectionReporter {
  private static final Logger LOG = LoggerFactory.getLogger(RejectionReporter.class);

  private final @Nullable ErrantRecordReporter connect;

  /** Connect's dead letters carry the reason only if the user asks for context headers. */
  private final boolean reasonIsKept;

  /** With {@code errors.log.enable}, Connect logs the exception that it puts in the dead letter. */
  private final boolean connectLogs;

  private final Redaction redaction;

  RejectionReporter(SinkSettings settings, @Nullable ErrantRecordReporter connect) {
    this.connect = connect;
    this.redaction = settings.redaction();
    this.connectLogs = Boolean.parseBoolean(settings.raw("errors.log.enable"));
    this.reasonIsKept =
        connect != null
            && (connectLogs
                || Boolean.parseBoolean(
                    settings.raw("errors.deadletterqueue.context.headers.enable")));
  }

  Future<?> report(Rejection rejection) {
    Reason reason = rejection.describe();
    if (!reasonIsKept) {
      LOG.warn("{}", redaction.show(reason));
    }
    String reported = connectLogs ? redaction.show(reason) : reason.withValues();
    return connect == null
        ? CompletableFuture.completedFuture(null)
        : connect.report(
            ((SinkMessage) rejection.message()).record(), new RejectedRecordException(reported));
  }
}
