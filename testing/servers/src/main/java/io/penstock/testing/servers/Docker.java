package io.penstock.testing.servers;

import org.testcontainers.DockerClientFactory;

/** Decides between containers and local processes. */
public final class Docker {
  private Docker() {}

  public static boolean answers() {
    return DockerClientFactory.instance().isDockerAvailable();
  }
}
