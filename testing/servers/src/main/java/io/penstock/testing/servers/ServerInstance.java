package io.penstock.testing.servers;

import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.cli.demo.cluster.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.testcontainers.containers.GenericContainer;

/** The process or the container that a server runs in. */
interface ServerInstance {
  /** Ends the server with no chance to finish its work. */
  void crash();

  /** Starts it again, at its address and with its data. */
  void startAgain();

  void awaitReady(BooleanSupplier ready);

  /** Unknown in a container. */
  Optional<Duration> cpuTime();

  default void restart(BooleanSupplier ready) {
    crash();
    startAgain();
    awaitReady(ready);
  }

  static ServerInstance of(ChildProcess first) {
    return new ServerInstance() {
      private volatile ChildProcess process = first;

      @Override
      public void crash() {
        process.close();
      }

      @Override
      public void startAgain() {
        process = process.startAgain();
      }

      @Override
      public void awaitReady(BooleanSupplier ready) {
        process.awaitReady(ready);
      }

      @Override
      public Optional<Duration> cpuTime() {
        return Optional.of(process.cpuTime());
      }
    };
  }

  /** Starts the container. Docker would map the port anew at each start, unless it is told one. */
  static ServerInstance start(GenericContainer<?> container, int port) {
    container.setPortBindings(List.of(Loopback.freePort() + ":" + port));
    container.start();
    return new ServerInstance() {
      @Override
      public void crash() {
        container.getDockerClient().killContainerCmd(container.getContainerId()).exec();
        Wait.until("the container has ended", () -> !container.isRunning());
      }

      @Override
      public void startAgain() {
        container.getDockerClient().startContainerCmd(container.getContainerId()).exec();
      }

      @Override
      public void awaitReady(BooleanSupplier ready) {
        Wait.until(container.getDockerImageName() + " is ready", ready);
      }

      @Override
      public Optional<Duration> cpuTime() {
        return Optional.empty();
      }
    };
  }
}
