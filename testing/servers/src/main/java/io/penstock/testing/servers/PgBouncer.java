package io.penstock.testing.servers;

import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.cli.demo.cluster.TempFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real PgBouncer in transaction mode, in front of one database. */
public final class PgBouncer implements AutoCloseable {
  private static final Path DEBIANS = Path.of("/usr/sbin/pgbouncer");

  private final TempFolder folder = TempFolder.create("pgbouncer");
  private final PostgresDatabase pooled;
  private final ChildProcess process;

  public PgBouncer(PostgresDatabase database, int serverConnections) {
    pooled = database.at(Loopback.HOST, Loopback.freePort());
    Path users =
        folder.write("users", "\"%s\" \"%s\"%n".formatted(database.user(), database.password()));
    Path settings =
        folder.write(
            "pgbouncer.ini",
            """
    [databases]
    * = host=%s port=%d
    [pgbouncer]
    listen_addr = %s
    listen_port = %d
    unix_socket_dir =
    auth_type = scram-sha-256
    auth_file = %s
    pool_mode = transaction
    default_pool_size = %d
    server_round_robin = 1
    """
                .formatted(
                    database.host(),
                    database.port(),
                    pooled.host(),
                    pooled.port(),
                    users,
                    serverConnections));
    List.of(folder.path(), users, settings).forEach(Unprivileged::handOver);
    String program = Files.exists(DEBIANS) ? DEBIANS.toString() : "pgbouncer";
    process =
        ChildProcess.start(
            "PgBouncer",
            Unprivileged.command(program, settings.toString()),
            folder.resolve("log"),
            "KILL");
    process.awaitReady(() -> PostgresServer.accepts(pooled));
  }

  public PostgresDatabase database() {
    return pooled;
  }

  @Override
  public void close() {
    process.close();
    folder.close();
  }
}
