package io.penstock.cli.demo.cluster;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** The only address that local servers listen on. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  private static final int FIRST_PORT = 10_000;

  /** From here on the system gives ports to other programs, perhaps before our server has bound. */
  private static final int FIRST_EPHEMERAL_PORT = 32_768;

  private static final int MOST_TRIES = 1000;

  /**
   * The UDP port of the same number marks a port as taken, for other JVMs too, until this one ends.
   */
  private static final Set<DatagramSocket> RESERVATIONS = ConcurrentHashMap.newKeySet();

  private Loopback() {}

  /** Port 0 lets the system choose. */
  public static InetSocketAddress address(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  /** A port that is free now. None is given twice, since its first taker may not have bound yet. */
  public static int freePort() {
    return ThreadLocalRandom.current()
        .ints(MOST_TRIES, FIRST_PORT, FIRST_EPHEMERAL_PORT)
        .filter(Loopback::reserve)
        .findFirst()
        .orElseThrow(() -> new StackException("Could not listen on any port of " + HOST));
  }

  /** Whether a server accepts connections at that port. */
  public static boolean listens(int port) {
    try (Socket socket = new Socket()) {
      socket.connect(address(port));
      return true;
    } catch (IOException refused) {
      return false;
    }
  }

  private static boolean reserve(int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(address(port));
      return RESERVATIONS.add(new DatagramSocket(address(port)));
    } catch (IOException taken) {
      return false;
    }
  }
}
