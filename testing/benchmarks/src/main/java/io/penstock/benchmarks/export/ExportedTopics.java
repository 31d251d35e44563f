package io.penstock.benchmarks.export;

import io.penstock.benchmarks.Destination;
import io.penstock.benchmarks.MeasuredProcess;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.Wait;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** The topics that one contender fills, again and again. */
public final class ExportedTopics {
  private static final Duration POLL_WAIT = Duration.ofMillis(100);

  private final Kafka kafka;
  private final ExportInput input;
  private final int partitionsPerTopic;
  private final UnaryOperator<byte[]> rowOf;
  private final ToLongFunction<byte[]> checkRow;

  /** Of a load whose rows were all checked. Later ones need only have the same bytes. */
  private @Nullable Long rightChecksum;

  /** {@code checkRow} returns the number of the row in a record, and throws if it is wrong. */
  public ExportedTopics(
      Kafka kafka, ExportInput input, int partitionsPerTopic, ToLongFunction<byte[]> checkRow) {
    this(kafka, input, partitionsPerTopic, UnaryOperator.identity(), checkRow);
  }

  /** {@code rowOf} takes the row out of a value whose other parts differ from load to load. */
  ExportedTopics(
      Kafka kafka,
      ExportInput input,
      int partitionsPerTopic,
      UnaryOperator<byte[]> rowOf,
      ToLongFunction<byte[]> checkRow) {
    this.rowOf = rowOf;
    this.kafka = kafka;
    this.input = input;
    this.partitionsPerTopic = partitionsPerTopic;
    this.checkRow = checkRow;
  }

  /** Makes the topics anew. */
  public Destination emptied() {
    Set<String> old = new HashSet<>(Kafka.await(kafka.admin().listTopics().names()));
    old.retainAll(input.topics());
    Kafka.await(kafka.admin().deleteTopics(old).all());
    List<NewTopic> topics =
        input.topics().stream()
            .map(topic -> new NewTopic(topic, partitionsPerTopic, (short) 1))
            .toList();
    Kafka.await(kafka.admin().createTopics(topics).all());
    return new Load();
  }

  private Consumer<byte[], byte[]> consumer(String isolation) {
    Consumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                kafka.bootstrapServers(),
                "isolation.level",
                isolation,
                "auto.offset.reset",
                "earliest",
                "max.poll.records",
                "20000",
                "fetch.max.wait.ms",
                "20",
                "receive.buffer.bytes",
                "-1"),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    consumer.assign(
        input.topics().stream()
            .flatMap(
                topic ->
                    IntStream.range(0, partitionsPerTopic)
                        .mapToObj(p -> new TopicPartition(topic, p)))
            .toList());
    return consumer;
  }

  private void checkRows(List<ConsumerRecord<byte[], byte[]>> records, BitSet seen) {
    long[] rows =
        records.parallelStream()
            .map(ConsumerRecord::value)
            .map(rowOf)
            .mapToLong(checkRow)
            .toArray();
    for (long row : rows) {
      if (row < 0 || row >= input.rowsPerTable() || seen.get((int) row)) {
        throw new StackException("Row " + row + " was exported twice, or is not in the table");
      }
      seen.set((int) row);
    }
  }

  /** The sum of the ends, which also counts the markers of transactions. */
  private static long offsets(Consumer<byte[], byte[]> consumer) {
    return consumer.endOffsets(consumer.assignment()).values().stream().mapToLong(end -> end).sum();
  }

  private final class Load implements Destination {
    private final Consumer<byte[], byte[]> sent = consumer("read_uncommitted");
    private final Consumer<byte[], byte[]> committed = consumer("read_committed");
    private final long startedAt;
    private @Nullable Duration took;

    Load() {
      Wait.until("the topics are empty", () -> offsets(sent) + offsets(committed) == 0);
      startedAt = System.nanoTime();
    }

    @Override
    public long rows() {
      return input.rows();
    }

    @Override
    public long progress() {
      long progress = offsets(sent);
      if (took == null && progress >= rows() && isComplete()) {
        took = Duration.ofNanos(System.nanoTime() - startedAt);
      }
      return progress;
    }

    @Override
    public long expectedProgress() {
      return rows();
    }

    @Override
    public boolean isComplete() {
      return offsets(committed) >= rows();
    }

    @Override
    public boolean processesEndWithTheLoad() {
      return true;
    }

    @Override
    public List<String> check() {
      try (sent;
          committed) {
        checkRecords(sent.endOffsets(sent.assignment()));
      }
      return took == null
          ? List.of()
          : List.of("%.2f s from the start".formatted(took.toMillis() / 1e3));
    }

    @Override
    public Map<MeasuredProcess, Supplier<Duration>> cpuClocks() {
      return input.cpuClocks();
    }

    private void checkRecords(Map<TopicPartition, Long> ends) {
      Map<String, BitSet> seen = new HashMap<>();
      CRC32C crc = new CRC32C();
      long count = 0;
      long checksum = 0;
      while (ends.entrySet().stream()
          .anyMatch(end -> committed.position(end.getKey()) < end.getValue())) {
        ConsumerRecords<byte[], byte[]> records = committed.poll(POLL_WAIT);
        count += records.count();
        for (ConsumerRecord<byte[], byte[]> record : records) {
          crc.reset();
          crc.update(rowOf.apply(record.value()));
          checksum += crc.getValue();
        }
        if (rightChecksum == null) {
          for (TopicPartition partition : records.partitions()) {
            checkRows(
                records.records(partition),
                seen.computeIfAbsent(partition.topic(), topic -> new BitSet()));
          }
        }
      }
      if (count != rows()) {
        throw new StackException(count + " rows were exported instead of " + rows());
      }
      if (rightChecksum != null && rightChecksum != checksum) {
        throw new StackException("The records differ from those of the first load");
      }
      rightChecksum = checksum;
    }
  }
}
