package io.penstock.testing.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkTask;

/**
 * One task on a thread of its own, which moves only when the test says so. If the task throws, it
 * is stopped as a worker would stop it, and the call fails with a {@link TaskFailure}.
 */
public final class TaskDriver {
  private static final int MAX_POLL_RECORDS = 500;

  /** The task has failed. The message is what a user would find in its status. */
  public static final class TaskFailure extends RuntimeException {
    TaskFailure(RuntimeException cause) {
      super(describe(cause), cause);
    }

    private static String describe(Throwable failure) {
      return failure.getCause() == null
          ? failure.toString()
          : failure + "\n" + describe(failure.getCause());
    }
  }

  private final ExecutorService thread = Executors.newSingleThreadExecutor(TaskDriver::daemon);
  private final SinkTask task;
  private final WorkerLoop loop;
  private volatile boolean stopped;

  TaskDriver(DrivenSink sink, SinkTask task, Map<String, String> settings) {
    this.task = task;
    this.loop = onTaskThread(() -> new WorkerLoop(sink, task, settings));
  }

  void start(Map<String, String> taskSettings) {
    run(
        () -> {
          task.initialize(loop.context);
          task.start(taskSettings);
        });
  }

  /** Adds partitions, as a cooperative rebalance does. */
  public TaskDriver assign(TopicPartition... added) {
    run(() -> loop.assign(List.of(added)));
    return this;
  }

  public TaskDriver assignWithoutOpening(TopicPartition added) {
    run(() -> loop.assignWithoutOpening(added));
    return this;
  }

  public void revoke(TopicPartition... revoked) {
    run(() -> loop.revoke(List.of(revoked)));
  }

  public void lose(TopicPartition... lost) {
    run(() -> loop.lose(List.of(lost)));
  }

  /** Revokes everything and then assigns these, as the default assignor does. */
  public void rebalanceEagerly(Collection<TopicPartition> assigned) {
    run(
        () -> {
          loop.revoke(loop.assignment());
          loop.assign(assigned);
        });
  }

  /** One turn of the worker's loop. Returns how many records it polled. */
  public int poll(int maxRecords) {
    return call(() -> loop.iterate(maxRecords));
  }

  /** Polls until so many records have been delivered, whether or not they get stored. */
  public void deliver(int records) {
    AtomicInteger left = new AtomicInteger(records);
    Await.until(
        records + " records are delivered",
        () -> left.get() == 0,
        () -> {
          int polled = left.get() == 0 ? 0 : poll(Math.min(left.get(), MAX_POLL_RECORDS));
          left.addAndGet(-polled);
          return polled > 0;
        });
  }

  /** The worker's periodic offset commit. */
  public void commit() {
    run(loop::commitOnSchedule);
  }

  /** Polls with no periodic commit, so an idle task runs only if it has set a timeout. */
  public void runUntil(String what, BooleanSupplier condition) {
    Await.until(what, condition, () -> poll(MAX_POLL_RECORDS) > 0);
  }

  /** Polls and commits until the task has vouched for every record of its partitions. */
  public TaskDriver drain() {
    Await.until("the task has caught up", () -> call(loop::caughtUp), this::pollOrCommit);
    return this;
  }

  /** Polls and commits until the task fails, and returns the failure's messages. */
  public String awaitFailure() {
    try {
      Await.until("the task fails", () -> false, this::pollOrCommit);
    } catch (TaskFailure failure) {
      return failure.getMessage();
    }
    throw new AssertionError("unreachable");
  }

  public Set<TopicPartition> assignment() {
    return call(loop::assignment);
  }

  public Set<TopicPartition> paused() {
    return call(() -> Set.copyOf(loop.context.paused));
  }

  public void stop() {
    run(this::shutDown);
  }

  /** Ends the task with no last commit and no {@code close}: the nearest thing to a crash. */
  public void abandon() {
    run(this::stopTask);
  }

  void finish() {
    if (!stopped) {
      abandon();
    }
    thread.shutdown();
    assertThat(loop.context.breaches).as("breaches of the runtime's rules").isEmpty();
  }

  private boolean pollOrCommit() {
    if (poll(MAX_POLL_RECORDS) > 0) {
      return true;
    }
    commit();
    return false;
  }

  private void shutDown() {
    try {
      loop.closeAll();
    } finally {
      stopTask();
    }
  }

  private void stopTask() {
    stopped = true;
    task.stop();
  }

  private void run(Runnable step) {
    call(
        () -> {
          step.run();
          return true;
        });
  }

  private <T> T call(Supplier<T> step) {
    return onTaskThread(
        () -> {
          assertThat(stopped).as("the task has stopped").isFalse();
          try {
            return step.get();
          } catch (RuntimeException e) {
            throw failed(e);
          }
        });
  }

  private TaskFailure failed(RuntimeException cause) {
    TaskFailure failure = new TaskFailure(cause);
    try {
      if (!stopped) {
        shutDown();
      }
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
    }
    return failure;
  }

  private <T> T onTaskThread(Supplier<T> step) {
    try {
      return CompletableFuture.supplyAsync(step, thread)
          .orTimeout(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS)
          .join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof TaskFailure failure) {
        throw failure;
      }
      throw new AssertionError("The task hangs or breaks the runtime's rules", e.getCause());
    }
  }

  /** A task that hangs must not keep the JVM alive. */
  static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "driven-task");
    thread.setDaemon(true);
    return thread;
  }
}
