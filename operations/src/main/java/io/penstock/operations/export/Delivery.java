package io.penstock.operations.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.Mode;
import io.penstock.exporter.StoredJson;
import io.penstock.exporter.event.KeyHeader;
import io.penstock.exporter.record.EncodedBatch;
import io.penstock.loader.kafka.KafkaClients;
import io.penstock.loader.kafka.Topics;
import io.penstock.spi.failure.FatalException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends records and the state that follows them in the same Kafka transactions. */
final class Delivery implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Delivery.class);
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);

  /** How many tables of a log are taken to be busy at once. */
  private static final int BUSY_TOPICS = 64;

  private final Producer<byte[], byte[]> producer;
  private final String job;
  private final String stateTopic;
  private boolean open;

  /** The largest record of the transaction, which is the one to name if one is too large. */
  private int largestBytes;

  private String largest = "";

  private Delivery(KafkaClients clients, JobOptions options, int partitionsAtOnce) {
    job = options.name();
    stateTopic = options.stateTopic();
    producer = clients.producer("penstock-export:" + stateTopic + ":" + job, partitionsAtOnce);
    try {
      producer.initTransactions();
    } catch (KafkaException e) {
      producer.close(Duration.ZERO);
      throw e;
    }
  }

  /** Fences any earlier run of the job. Only then is its state final. */
  static Delivery of(ExportJob job, KafkaClients clients, JobOptions options, Topics topics) {
    for (ExportedTable feed : job.feeds()) {
      if (feed.topic().equals(options.stateTopic())) {
        throw new FatalException(
            "The rows of " + feed.selection() + " cannot be exported to the state topic.");
      }
    }
    topics.ensureCompacted(options.stateTopic());
    List<String> names = job.feeds().stream().map(ExportedTable::topic).toList();
    // Each reader of ranges fills the partitions of one topic, and a log those of any.
    int topicsAtOnce =
        job.mode() == Mode.LOG
            ? Math.min(names.size(), BUSY_TOPICS)
            : Math.min(names.size(), job.maxConnections());
    return new Delivery(
        clients, options, topics.mostPartitions(names, options.partitions()) * topicsAtOnce);
  }

  /** The job's committed state, or null. */
  @Nullable String readState(Topics topics) {
    byte[] key = job.getBytes(UTF_8);
    AtomicReference<byte @Nullable []> latest = new AtomicReference<>();
    topics.readCommitted(
        stateTopic,
        record -> {
          if (Arrays.equals(record.key(), key)) {
            latest.set(record.value());
          }
        });
    byte[] state = latest.get();
    return state == null ? null : new String(state, UTF_8);
  }

  /** Returns the bytes of the keys and values. */
  long send(EncodedBatch batch) {
    long bytes = 0;
    try {
      begin();
      for (int i = 0; i < batch.size(); i++) {
        byte[] key = (byte[]) batch.key(i);
        byte[] value = (byte[]) batch.value(i);
        int size = (value == null ? 0 : value.length) + (key == null ? 0 : key.length);
        if (size > largestBytes) {
          noteLargest(batch, i, size);
        }
        bytes += size;
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(batch.topic(i), key, value);
        KeyHeader header = batch.header(i);
        if (header != null) {
          record.headers().add(header.name(), header.key().getBytes(UTF_8));
        }
        // A failed send fails the transaction.
        var unused = producer.send(record);
      }
    } catch (KafkaException e) {
      throw explain(e);
    }
    return bytes;
  }

  /** Commits what was sent, with the state after it; with none, the job's state is removed. */
  void commit(@Nullable Object state) {
    byte[] value = state == null ? null : StoredJson.write(state).getBytes(UTF_8);
    try {
      begin();
      // Always one partition, so that the order of states survives a change in their number.
      var unused = producer.send(new ProducerRecord<>(stateTopic, 0, job.getBytes(UTF_8), value));
      producer.commitTransaction();
    } catch (KafkaException e) {
      throw explain(e);
    }
    open = false;
    largestBytes = 0;
  }

  /** Aborts an open transaction, which would hold up readers until it timed out. */
  @Override
  public void close() {
    try {
      if (open) {
        producer.abortTransaction();
      }
    } catch (KafkaException | IllegalStateException e) {
      LOG.debug("The transaction is left to the broker or the next run", e);
    } finally {
      producer.close(CLOSE_WAIT);
    }
  }

  private void begin() {
    if (!open) {
      producer.beginTransaction();
      open = true;
    }
  }

  private void noteLargest(EncodedBatch batch, int record, int bytes) {
    largestBytes = bytes;
    largest = batch.origin(record) + ", for topic " + batch.topic(record);
  }

  private RuntimeException explain(KafkaException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof RecordTooLargeException) {
        return new FatalException(
            ("A record is too large. The largest just sent has %,d bytes: %s. Raise the"
                    + " topic's max.message.bytes, or leave out the column or the row. Run the"
                    + " command again with --job %s to resume from the last commit.")
                .formatted(largestBytes, largest, job),
            failure);
      }
      if (cause instanceof TimeoutException) {
        // An abort would wait just as long.
        open = false;
        return new FatalException(
            ("Kafka has stopped answering (%s). Run the command again to resume from the"
                    + " last commit.")
                .formatted(cause.getMessage()),
            failure);
      }
      if (cause instanceof ProducerFencedException
          || cause instanceof InvalidProducerEpochException) {
        return new FatalException(
            "Another run has taken over job %s, or this one stalled until its transaction timed out."
                .formatted(job),
            failure);
      }
    }
    return failure;
  }
}
