package io.penstock.operations.letters;

import io.penstock.operations.sink.Brokers;
import io.penstock.operations.sink.Sink;
import io.penstock.spi.failure.FatalException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** Writes copies of letters to the dead-letter topic. */
final class Copies implements AutoCloseable {
  private final Producer<byte[], byte[]> producer;
  private final List<Future<?>> unconfirmed = new ArrayList<>();

  Copies(Sink sink) {
    producer = sink.brokers().producer();
  }

  Future<?> add(ProducerRecord<byte[], byte[]> copy) {
    Future<?> written = producer.send(copy);
    unconfirmed.add(written);
    return written;
  }

  /** Returns once Kafka has all of them. */
  void await() {
    try {
      for (Future<?> copy : unconfirmed) {
        copy.get();
      }
      unconfirmed.clear();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TopicAuthorizationException refusal) {
        throw Brokers.missingRight(
            "write to topic " + String.join(", ", refusal.unauthorizedTopics()), refusal);
      }
      throw new FatalException(
          "A dead letter that was not loaded could not be written back to the dead-letter topic: "
              + e.getCause(),
          e);
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
