package io.penstock.testing.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.Penstock;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.StoreFixture;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A test of {@code penstock load} into table {@code t} of a new database. */
abstract class LoadScenario<F extends StoreFixture> {
  /** What a run has printed, on both streams. */
  record Run(int status, String output) {
    String succeeded() {
      return endedWith(0);
    }

    String failed() {
      return endedWith(1);
    }

    String endedWith(int expected) {
      assertThat(status).as(output).isEqualTo(expected);
      assertThat(output).doesNotContain("\tat ");
      return output;
    }
  }

  final F store;

  /** The settings that every run gets. */
  final Map<String, String> settings;

  String table = "t";

  @TempDir Path folder;

  LoadScenario(F store) {
    this.store = store;
    settings = new HashMap<>(store.settings());
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  void createTable() {
    store.createTable("t", ColumnType.INT64.named("id"), ColumnType.TEXT.named("name"));
  }

  /** A header, and the ids from {@code first} to {@code last}. */
  static String csv(long first, long last) {
    return LongStream.rangeClosed(first, last)
        .mapToObj(id -> id + ",name " + id + "\n")
        .collect(Collectors.joining("", "id,name\n", ""));
  }

  Path file(String name, String text) {
    return file(name, text.getBytes(UTF_8));
  }

  Path file(String name, byte[] content) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      return Files.write(folder.resolve(name), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path fifo(String name) {
    ChildProcess.start(
            "mkfifo",
            List.of("mkfifo", folder.resolve(name).toString()),
            folder.resolve(".log"),
            "KILL")
        .awaitSuccess();
    return folder.resolve(name);
  }

  /** Runs the command inside this JVM, which is quicker. */
  Run load(Object... more) {
    return run("load", more);
  }

  Run run(String command, Object... more) {
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output, true);
    int status =
        Penstock.commandLine()
            .setOut(writer)
            .setErr(writer)
            .execute(arguments(command, more).toArray(String[]::new));
    return new Run(status, output.toString());
  }

  CompletableFuture<Run> loadInBackground(Object... more) {
    return CompletableFuture.supplyAsync(() -> load(more), work -> new Thread(work).start());
  }

  Run loadFromStandardInput(String text, Object... more) {
    InputStream usual = System.in;
    System.setIn(new ByteArrayInputStream(text.getBytes(UTF_8)));
    try {
      return load(Stream.concat(Stream.of(more), Stream.of("-")).toArray());
    } finally {
      System.setIn(usual);
    }
  }

  /** Starts {@code bin/penstock}. Closing it is SIGKILL. */
  ChildProcess start(String jvmFlags, Object... more) {
    return startThrough(List.of(), jvmFlags, more);
  }

  /** The same by way of a command that runs its arguments. */
  ChildProcess startThrough(List<String> wrapper, String jvmFlags, Object... more) {
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(
        List.of(
            "env",
            "JDK_JAVA_OPTIONS=-XX:TieredStopAtLevel=1 " + jvmFlags,
            Checkout.resolve("bin/penstock").toString()));
    command.addAll(arguments("load", more));
    return ChildProcess.start(
        "The load", command, folder.resolve("." + System.nanoTime() + ".log"), "KILL");
  }

  /** In the store's order. */
  List<Long> ids() {
    return store.rows("t", "id").stream().map(row -> Long.valueOf(row.get(0))).toList();
  }

  static List<Long> range(long first, long last) {
    return LongStream.rangeClosed(first, last).boxed().toList();
  }

  void assertEachOnce(long first, long last) {
    List<Long> ids = ids().stream().sorted().toList();
    assertThat(ids.size()).isEqualTo(last - first + 1);
    assertThat(ids).isEqualTo(range(first, last));
  }

  private List<String> arguments(String command, Object... more) {
    List<String> arguments = new ArrayList<>(List.of(command, "--table=" + table));
    settings.forEach((key, value) -> arguments.add("--set=" + key + "=" + value));
    Stream.of(more).map(Object::toString).forEach(arguments::add);
    return arguments;
  }
}
