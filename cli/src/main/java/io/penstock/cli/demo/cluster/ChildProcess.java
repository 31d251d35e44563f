package io.penstock.cli.demo.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A program that logs to a file and never outlives this JVM. */
public final class ChildProcess implements AutoCloseable {
  /**
   * The shell becomes the program and leaves a watcher on our end of its standard input. That pipe
   * closes however this JVM ends, SIGKILL included, when no shutdown hook would run.
   */
  private static final String TETHER =
      "exec 3<&0; (read -r _ <&3; kill -s \"$0\" $$) >/dev/null 2>&1 & exec \"$@\" </dev/null 3<&-";

  private static final int LOG_TAIL_CHARS = 4000;

  private final String name;
  private final Process process;
  private final Path log;

  private final List<String> tethered;

  private ChildProcess(String name, List<String> tethered, Process process, Path log) {
    this.name = name;
    this.tethered = tethered;
    this.process = process;
    this.log = log;
  }

  /** Starts a program that {@code stopSignal}, such as {@code KILL}, is sure to end. */
  public static ChildProcess start(String name, List<String> command, Path log, String stopSignal) {
    List<String> tethered = new ArrayList<>(List.of("sh", "-c", TETHER, stopSignal));
    tethered.addAll(command);
    return launch(name, tethered, log);
  }

  /** Runs the same command once more, with the same log. */
  public ChildProcess startAgain() {
    return launch(name, tethered, log);
  }

  private static ChildProcess launch(String name, List<String> tethered, Path log) {
    try {
      Process process =
          new ProcessBuilder(tethered)
              .redirectErrorStream(true)
              .redirectOutput(Redirect.appendTo(log.toFile()))
              .start();
      return AtExit.close(new ChildProcess(name, tethered, process, log));
    } catch (IOException e) {
      throw new StackException("Could not start " + name, e);
    }
  }

  public void awaitSuccess() {
    if (exitValue() != 0) {
      throw failure();
    }
  }

  /** Fails at once, with the end of the log, if the program ends before it is ready. */
  public void awaitReady(BooleanSupplier ready) {
    Wait.until(
        name + " is ready",
        () -> {
          checkAlive();
          return ready.getAsBoolean();
        });
  }

  /** Throws if the program has ended with an error. */
  public void checkNotFailed() {
    if (!process.isAlive()) {
      awaitSuccess();
    }
  }

  public void checkAlive() {
    if (!process.isAlive()) {
      throw failure();
    }
  }

  /** Sends a signal by its name, such as {@code STOP}. */
  public void signal(String signal) {
    checkAlive();
    List<String> kill = List.of("sh", "-c", "kill -s " + signal + " " + process.pid());
    start("kill", kill, log, "KILL").awaitSuccess();
  }

  public void awaitExit() {
    Wait.until(name + " has ended", () -> !process.isAlive());
  }

  public long pid() {
    return process.pid();
  }

  /** The CPU time of the program and of those of its descendants that are still running. */
  public Duration cpuTime() {
    return Stream.concat(Stream.of(process.toHandle()), process.descendants())
        .flatMap(handle -> handle.info().totalCpuDuration().stream())
        .reduce(Duration.ZERO, Duration::plus);
  }

  public String log() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends the stop signal and waits for the end. */
  @Override
  public void close() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    exitValue();
  }

  /**
   * {@code onExit} goes by the id, so for an ended program it would wait for the id's next owner.
   */
  private int exitValue() {
    return (process.isAlive() ? process.onExit().join() : process).exitValue();
  }

  private StackException failure() {
    String text = log();
    String tail = text.substring(Math.max(0, text.length() - LOG_TAIL_CHARS));
    return new StackException(
        name + " ended with status " + process.exitValue() + ". Its log ends:\n" + tail);
  }
}
