package io.penstock.benchmarks.store;

import io.penstock.benchmarks.Input;
import io.penstock.benchmarks.Lazy;
import io.penstock.benchmarks.MeasuredProcess;
import io.penstock.benchmarks.Measurement;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Result;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.cli.demo.cluster.AtExit;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.testing.servers.FakeSchemaRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One job's messages from memory to Parquet files, in this JVM, by parquet-avro and by the
 * pipeline. What the first writes is the reference for the second.
 */
public final class ParquetWrite implements Scenario {
  private static final String PEER_CLASS = "AvroParquetWriter";

  /** One task's share of a load. */
  private interface Task {
    void write(int task, List<byte[]> messages, Path folder)
        throws IOException, InterruptedException;
  }

  /** What all jobs use in turn. Only the last job's messages are kept. */
  private static final class Shared {
    final Lazy<FakeSchemaRegistry> registry =
        new Lazy<>(() -> AtExit.close(new FakeSchemaRegistry()));
    ParquetJob.@Nullable Rows rows;
    List<byte[]> messages = List.of();
  }

  private final Options options;
  private final ParquetJob job;
  private final Shared shared;
  private final String ours;
  private final String peer;
  private @Nullable ParquetContents ourFiles;
  private @Nullable ParquetContents peersFiles;

  private ParquetWrite(Options options, ParquetJob job, Shared shared) {
    this.options = options;
    this.job = job;
    this.shared = shared;
    String suffix = job.name().isEmpty() ? "" : "-" + job.name();
    ours = "parquet" + suffix;
    peer = "parquet-avro" + suffix;
  }

  public static List<Scenario> all(Options options, Supplier<Stage> stage) {
    Shared shared = new Shared();
    List<Scenario> all = new ArrayList<>();
    ParquetJob.all().forEach(job -> all.add(new ParquetWrite(options, job, shared)));
    all.add(
        new ParquetSink(
            options, stage, new ParquetWrite(options, ParquetJob.EVENTS, shared)::reference));
    return all;
  }

  @Override
  public String title() {
    return "Write Parquet with %s: %,d rows %s"
        .formatted(job.codec(), job.goodRows(options), job.name())
        .strip();
  }

  @Override
  public Optional<String> ownConditions() {
    return Optional.of(
        "From memory to closed files, in the benchmark's own JVM, with "
            + Stage.TASKS
            + " writers each. The whole load is timed.");
  }

  @Override
  public List<Case> cases() {
    return List.of(
        new Case(peer, Role.PEER, () -> Trial.of(PEER_CLASS, this::loadWithPeer)),
        new Case(
            ours, Role.PENSTOCK, () -> Trial.of("Penstock's pipeline", this::loadWithPipeline)));
  }

  @Override
  public List<Goal> goals() {
    return List.of(new Goal(ours, PEER_CLASS, job.name().isEmpty() ? 2 : 1));
  }

  @Override
  public List<String> conclusions(Map<String, Result> results) {
    return ourFiles == null || peersFiles == null
        ? List.of()
        : List.of(
            "Our files are %.1f%% of the peer's size. Goal: 100%% at most, %s."
                .formatted(
                    100.0 * ourFiles.bytes() / peersFiles.bytes(),
                    ourFiles.bytes() <= peersFiles.bytes() ? "met" : "missed"));
  }

  private ParquetContents reference() {
    if (peersFiles == null) {
      var unused = loadWithPeer();
    }
    return Objects.requireNonNull(peersFiles);
  }

  private Measurement loadWithPeer() {
    return load(
        (task, share, folder) -> new ParquetPeer(job, task, folder).write(share),
        files -> peersFiles = files);
  }

  private Measurement loadWithPipeline() {
    return load(
        new ParquetPipeline(job, shared.registry.get().url(), options.penstockSettings)::write,
        files -> ourFiles = files);
  }

  private Measurement load(Task task, Consumer<ParquetContents> keep) {
    List<byte[]> messages = messages();
    try (TempFolder folder = TempFolder.create("parquet")) {
      Duration cpuBefore = cpuTime();
      long start = System.nanoTime();
      runTasks(task, messages, folder.path());
      double seconds = (System.nanoTime() - start) / 1e9;
      double micros = cpuTime().minus(cpuBefore).toNanos() / 1e3;
      ParquetContents files = ParquetContents.of(folder.path());
      keep.accept(files);
      files.requireSame(job.goodRows(options), reference());
      return new Measurement(
          files.rows() / seconds,
          Map.of(MeasuredProcess.WORKER, micros / files.rows()),
          List.of(files.describe()));
    }
  }

  private List<byte[]> messages() {
    ParquetJob.Rows rows = job.rows();
    if (!rows.equals(shared.rows) || shared.messages.size() != job.messages(options)) {
      FakeSchemaRegistry.Entry schema = shared.registry.get().register(ours, rows.avroSchema());
      shared.rows = rows;
      shared.messages = List.of();
      shared.messages =
          LongStream.range(0, job.messages(options))
              .mapToObj(rows.body())
              .map(body -> rows.input() == Input.JSON ? body : schema.frame(body))
              .toList();
      // Or the first load would pay for moving them.
      System.gc();
    }
    return shared.messages;
  }

  private static void runTasks(Task task, List<byte[]> messages, Path folder) {
    ExecutorService threads = Executors.newFixedThreadPool(Stage.TASKS);
    long size = messages.size();
    try {
      IntStream.range(0, Stage.TASKS)
          .mapToObj(
              number ->
                  threads.submit(
                      () -> {
                        task.write(
                            number,
                            messages.subList(
                                (int) (size * number / Stage.TASKS),
                                (int) (size * (number + 1) / Stage.TASKS)),
                            folder);
                        return number;
                      }))
          .toList()
          .forEach(Kafka::await);
    } finally {
      threads.shutdown();
    }
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
