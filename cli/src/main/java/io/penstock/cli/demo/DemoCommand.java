package io.penstock.cli.demo;

import static io.penstock.cli.StoreOptions.PASSWORD_VARIABLE;

import io.penstock.cli.demo.cluster.AtExit;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.TempFolder;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of {@code penstock demo}. */
@Command(
    name = "demo",
    sortOptions = false,
    description =
        "Starts a Kafka broker and a Connect worker on this machine, loads generated events into a"
            + " database, exports them back, checks every row and cleans up.")
public final class DemoCommand implements Callable<Integer> {
  @Spec
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  private CommandSpec spec;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "The JDBC URL of a PostgreSQL or DuckDB database, or iceberg:file:///FOLDER for an Iceberg warehouse, in which the demo creates its own tables. Default: a temporary DuckDB file.")
  private @Nullable String url;

  @Option(
      names = "--user",
      paramLabel = "USER",
      description =
          "The database user. Put the password in the environment variable PENSTOCK_PASSWORD.")
  private @Nullable String user;

  @Option(
      names = "--rows",
      paramLabel = "N",
      defaultValue = "1000000",
      description = "How many events to load. Default: ${DEFAULT-VALUE}.")
  private int rows;

  @Option(
      names = "--keep",
      description =
          "Keep running until Ctrl-C, so that you can load your own records, and keep the demo's tables in the store at --url.")
  private boolean keep;

  @Override
  public Integer call() throws SQLException, InterruptedException {
    if (rows < 1) {
      throw new ParameterException(spec.commandLine(), "--rows must be at least 1");
    }
    if (url == null && user != null) {
      throw new ParameterException(spec.commandLine(), "--user needs --url");
    }
    if (!Checkout.exists()) {
      throw new StackException(
          "It needs a Kafka broker and a Connect worker, which this archive does not hold. Run bin/penstock demo in a checkout of the source.");
    }
    PrintWriter out = spec.commandLine().getOut();
    DemoTable table = url == null ? temporaryTable(out) : tableAt(url, out);
    Demo demo = new Demo(table, out);
    demo.load(rows);
    demo.inspect();
    demo.export(rows);
    if (keep) {
      demo.serveUntilInterrupted(rows);
    }
    return ExitCode.OK;
  }

  private static DemoTable temporaryTable(PrintWriter out) throws SQLException {
    String fileUrl = "jdbc:duckdb:" + TempFolder.create("demo").resolve("demo.duckdb");
    DemoTable table = new JdbcDemoTable(fileUrl, null, null);
    table.create();
    out.printf("Created table %s in %s%n", table.name(), fileUrl);
    return table;
  }

  private DemoTable tableAt(String userUrl, PrintWriter out) throws SQLException {
    DemoTable table;
    if (userUrl.matches("jdbc:(postgresql:.*|duckdb:(?!:?memory:).+)")) {
      table = new JdbcDemoTable(userUrl, user, System.getenv(PASSWORD_VARIABLE));
    } else if (userUrl.matches("iceberg:(file:)?/.*")) {
      table = new IcebergDemoTable(userUrl);
    } else {
      throw new ParameterException(
          spec.commandLine(),
          "--url must be like jdbc:postgresql://HOST:PORT/DATABASE, jdbc:duckdb:FILE or iceberg:file:///FOLDER");
    }
    table.create();
    out.printf("Created table %s%n", table.name());
    if (keep) {
      AtExit.close(() -> out.printf("Kept tables %s and %s%n", table.name(), table.offsetsTable()));
    } else {
      // Registered before the worker starts, so it runs after the worker has released the tables.
      AtExit.close(table::drop);
    }
    return table;
  }
}
