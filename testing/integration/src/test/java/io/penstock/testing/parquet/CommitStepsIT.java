package io.penstock.testing.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.KafkaJvm;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.Store;
import io.penstock.storage.filesystem.Entry;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.Effort;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.driver.MemoryLog;
import io.penstock.testing.servers.Lake;
import io.penstock.testing.servers.S3Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A writer dies, or freezes and comes back, at each step of a commit. */
class CommitStepsIT {
  private static final int ROWS = 7;
  private static final int KEPT_MANIFESTS = 32;
  private static final SourceId SOURCE = new SourceId("t", 0);

  private final MemoryLog log = new MemoryLog();
  private ParquetFixture store;

  @BeforeEach
  void fillTheLog() {
    for (int n = 0; n < ROWS; n++) {
      log.append(
          new TopicPartition("t", 0),
          Schema.BYTES_SCHEMA,
          "{\"n\":%d,\"p\":%d}".formatted(n, n % 2).getBytes(UTF_8),
          null);
    }
  }

  @AfterEach
  void closeTheLake() {
    store.close();
  }

  @ParameterizedTest
  @EnumSource
  void aKillLosesAndRepeatsNothing(Lake.Kind kind, @TempDir Path folder) {
    store = new ParquetFixture(kind);
    int steps = new SteppedWriter(store.settings(), 0, false, () -> {}).write();
    List<String> command =
        new ArrayList<>(List.of(KafkaJvm.java().toString(), "-Djava.io.tmpdir=" + folder));
    command.addAll(KafkaJvm.QUICK_START);
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            SteppedWriter.class.getName(),
            "" + steps));
    store.settings().forEach((key, value) -> command.add(key + "=" + value));

    try (ChildProcess writers =
        ChildProcess.start("The writers", command, folder.resolve("log"), "KILL")) {
      writers.awaitReady(() -> writers.log().contains("all have stopped"));
    }

    Set<Integer> seenAfterKills = new TreeSet<>();
    for (int step = 1; step <= steps; step++) {
      assertThat(numbers(step)).as("after a kill at step %s", step).doesNotHaveDuplicates();
      seenAfterKills.add(numbers(step).size());
      loadTheRest(step);
      assertWhole(step);
      assertThat(staged(step)).as("staged after step %s", step).isEmpty();
    }
    assertThat(seenAfterKills)
        .as("before, between and after the two files")
        .containsExactly(0, 2, 4);
    assertNoUploadIsLeft(kind);
  }

  /** Each step takes a second on S3 or HDFS. */
  static List<Lake.Kind> zombiesLakes() {
    return Effort.LONG ? List.of(Lake.Kind.values()) : List.of(Lake.Kind.LOCAL);
  }

  @ParameterizedTest
  @MethodSource("zombiesLakes")
  void aZombieAddsNothingToWhatItsSuccessorLoaded(Lake.Kind kind) {
    store = new ParquetFixture(kind);
    int steps = new SteppedWriter(store.settings(), 0, true, () -> {}).write();

    for (int step = 1; step <= steps; step++) {
      int frozenAt = step;
      outlive(step, () -> loadTheRest(frozenAt));
    }

    assertNoUploadIsLeft(kind);
  }

  @ParameterizedTest
  @EnumSource
  @LongOnly
  void aZombieCannotCommitUnderTheNumberOfAPrunedManifest(Lake.Kind kind) {
    store = new ParquetFixture(kind);

    // It stages and finishes two files, and reads the head before and after it lists them.
    int beforeItsManifest = 4 + 2 + 1 + 2 + 1;
    Map<String, String> settings = SteppedWriter.settingsOf(store.settings(), beforeItsManifest);
    String manifests = "_penstock_offsets/o" + beforeItsManifest + "/manifests";

    RuntimeException end =
        outlive(
            beforeItsManifest,
            () -> {
              loadTheRest(beforeItsManifest);
              try (Store other = SteppedWriter.open(settings, storage -> storage)) {
                for (int i = 0; i < KEPT_MANIFESTS; i++) {
                  other.offsets().claim(List.of(new SourceId("other", 0)));
                }
              }
              assertThat(store.list(manifests)).extracting(Entry::name).doesNotContain("2.json");
            });

    assertThat(end).hasMessageContaining("Other writers have added");
    assertThat(store.list(manifests)).hasSize(KEPT_MANIFESTS);
    try (Store next = SteppedWriter.open(settings, storage -> storage)) {
      assertThat(next.offsets().positions().get(SOURCE).next()).isEqualTo(ROWS);
    }
  }

  @Test
  void aLostOrRepeatedRequestAtAnyStepChangesNothing() {
    store = new ParquetFixture(Lake.Kind.LOCAL);
    int steps = new SteppedWriter(store.settings(), 0, false, () -> {}).write();
    List<SteppedWriter.Answer> answers =
        List.of(
            result -> {
              throw new IOException("the reply is lost");
            },
            // What a client's own second try hears, when the first has worked.
            result -> result instanceof Boolean ? false : result);

    int table = 0;
    for (int step = 1; step <= steps; step++) {
      for (SteppedWriter.Answer answer : answers) {
        table++;
        untilOutage(
            new SteppedWriter(store.settings(), step, false, () -> {}).on(table).hearing(answer)
                ::write);
        loadTheRest(table);
        assertWhole(table);
        assertThat(staged(table)).as("staged after step %s", step).isEmpty();
      }
    }
  }

  @Test
  void aWriterThatFreezesWhileItClaimsOrRecoversHarmsNobody() {
    store = new ParquetFixture(Lake.Kind.LOCAL);
    commitWithoutPublishing(0);
    int steps = new SteppedWriter(store.settings(), 0, true, () -> {}).claim();

    for (int step = 1; step <= steps; step++) {
      int table = step;
      commitWithoutPublishing(table);
      untilOutage(
          new SteppedWriter(store.settings(), step, true, () -> loadTheRest(table)).on(table)
              ::claim);
      loadTheRest(table);
      assertWhole(table);
    }
  }

  @Test
  void positionsAreNeverAheadOfWhatReadersSee() {
    store = new ParquetFixture(Lake.Kind.LOCAL);
    commitWithoutPublishing(1);

    try (Store next =
        SteppedWriter.open(SteppedWriter.settingsOf(store.settings(), 1), storage -> storage)) {
      assertThat(next.offsets().positions().get(SOURCE).next())
          .isEqualTo(numbers(1).size())
          .isEqualTo(SteppedWriter.ROWS);
    }
  }

  private void commitWithoutPublishing(int table) {
    Runnable fail =
        () -> {
          throw new OutageException("cut");
        };
    assertThat(
            untilOutage(
                new SteppedWriter(store.settings(), SteppedWriter.FIRST_PUBLISH, false, fail)
                        .on(table)
                    ::write))
        .hasMessage("cut");
    assertThat(numbers(table)).isEmpty();
  }

  private static RuntimeException untilOutage(Runnable writer) {
    try {
      writer.run();
      return null;
    } catch (OutageException e) {
      return e;
    }
  }

  /**
   * Freezes a writer at a step for as long as the others take, and returns what it then failed
   * with.
   */
  private RuntimeException outlive(int step, Runnable others) {
    RuntimeException end =
        untilOutage(new SteppedWriter(store.settings(), step, true, others)::write);
    assertWhole(step);
    try (Store next =
        SteppedWriter.open(SteppedWriter.settingsOf(store.settings(), step), storage -> storage)) {
      assertThat(next.offsets().claim(List.of(SOURCE)).get(0).position().next()).isEqualTo(ROWS);
    }
    assertWhole(step);
    assertThat(staged(step)).as("staged after step %s", step).isEmpty();
    return end;
  }

  private void loadTheRest(int step) {
    try (DrivenSink sink =
        new DrivenSink("sink", log, SteppedWriter.settingsOf(store.settings(), step))) {
      sink.load();
    }
  }

  private void assertWhole(int step) {
    assertThat(numbers(step))
        .as("after step %s", step)
        .containsExactlyInAnyOrder("0", "1", "2", "3", "4", "5", "6");
  }

  private List<String> numbers(int step) {
    return store.rows("t" + step, "n").stream().map(row -> row.get(0)).toList();
  }

  private List<Entry> staged(int step) {
    return store.list("_penstock_offsets/o" + step + "/staging");
  }

  private void assertNoUploadIsLeft(Lake.Kind kind) {
    if (kind == Lake.Kind.S3) {
      String bucket = URI.create(store.lake().url()).getHost();
      assertThat(
              S3Server.shared()
                  .client()
                  .listMultipartUploads(request -> request.bucket(bucket))
                  .uploads())
          .isEmpty();
    }
  }
}
