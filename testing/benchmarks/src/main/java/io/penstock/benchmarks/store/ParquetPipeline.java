package io.penstock.benchmarks.store;

import io.penstock.benchmarks.Input;
import io.penstock.benchmarks.Stage;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.engine.job.ErrorBudget;
import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.Message;
import io.penstock.engine.pipeline.Pipeline;
import io.penstock.spi.config.Settings;
import io.penstock.spi.format.Payload;
import io.penstock.spi.offset.SourceId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** Writes a job with Penstock's whole pipeline, which is fed as a sink task feeds it. */
record ParquetPipeline(ParquetJob job, String registryUrl, Map<String, String> usersSettings) {
  private static final int POLL_RECORDS = 10_000;
  private static final int POLL_BYTES = 4 << 20;

  /** What a task has in a worker with the other scenarios' heap. */
  private static final int MEMORY_BYTES = 64 << 20;

  void write(int task, List<byte[]> messages, Path folder) throws InterruptedException {
    Settings settings = settings(folder);
    ParquetJob.Spread spread = job.spread();
    List<SourceId> sources =
        IntStream.range(0, spread.sources())
            .mapToObj(source -> new SourceId(spread.tableOf(source), source))
            .toList();
    try (Pipeline pipeline =
        new Pipeline(
            new LoadJob(settings),
            Set.copyOf(
                sources.stream()
                    .filter(source -> source.partition() % Stage.TASKS == task)
                    .toList()),
            new ErrorBudget(settings, job.rows().flawed(), System::nanoTime),
            rejection -> CompletableFuture.completedFuture(rejection))) {
      require(pipeline.awaitClaims(Wait.PATIENCE));
      long offset = 0;
      for (int copy = 0; copy < job.copies(); copy++) {
        for (int next = 0; next < messages.size(); ) {
          List<Message> poll = new ArrayList<>(POLL_RECORDS);
          for (int bytes = 0;
              next < messages.size() && poll.size() < POLL_RECORDS && bytes < POLL_BYTES;
              next++) {
            byte[] value = messages.get(next);
            poll.add(new Bytes(sources.get(spread.sourceOf(task, next)), offset++, value));
            bytes += value.length;
          }
          pipeline.submit(poll);
          require(pipeline.awaitRoom(Wait.PATIENCE));
        }
      }
      require(pipeline.flush(Wait.PATIENCE));
    }
  }

  private Settings settings(Path folder) {
    Map<String, String> values = new HashMap<>();
    values.put("connection.url", "file://" + folder);
    values.put("offsets.name", "bench");
    values.put("auto.create", "true");
    values.put("memory.bytes", Integer.toString(MEMORY_BYTES));
    values.put("value.format", job.rows().input().name().toLowerCase(Locale.ROOT));
    if (job.rows().input() == Input.JSON) {
      for (Schema.Field field : job.rows().schema().getFields()) {
        values.put("column." + field.name() + ".type", typeOf(field.schema().getTypes().get(1)));
      }
    } else {
      values.put("schema.registry.url", registryUrl);
    }
    if (job.spread().folders() > 1) {
      values.put("parquet.partition.by", ParquetJob.PARTITION_COLUMN);
    }
    switch (job.codec()) {
      case UNCOMPRESSED -> values.put("compression.policy", "never");
      case LZ4_RAW -> values.put("compression.codec", "lz4");
      default -> values.put("compression.codec", job.codec().name().toLowerCase(Locale.ROOT));
    }
    values.putAll(usersSettings);
    ConfigDef definition = new ConfigDef();
    LoadJob.define(definition);
    return new Settings(definition, values);
  }

  private static String typeOf(Schema type) {
    return switch (type.getType()) {
      case LONG -> type.getLogicalType() == null ? "bigint" : "timestamptz(3)";
      case STRING -> "text";
      default -> type.getName();
    };
  }

  private static void require(boolean inTime) {
    if (!inTime) {
      throw new StackException("The pipeline stands still");
    }
  }

  private record Bytes(SourceId source, long offset, Object value) implements Message {
    @Override
    public String fingerprint() {
      return "";
    }

    @Override
    public long valueBytes() {
      return ((byte[]) value).length;
    }

    @Override
    public long heldBytes() {
      return valueBytes();
    }

    @Override
    public String place() {
      return source + "@" + offset;
    }

    @Override
    public @Nullable Long timestamp() {
      return null;
    }

    @Override
    public String route() {
      return source.name();
    }

    @Override
    public Payload keyPayload() {
      throw new UnsupportedOperationException("The events have no keys");
    }

    @Override
    public boolean isWholeTopic() {
      return false;
    }

    @Override
    public @Nullable Object header(String name) {
      return null;
    }
  }
}
