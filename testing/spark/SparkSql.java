import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs from source, given a folder and a port, until it is killed. It takes one statement in each
 * HTTP request, and answers with its rows as JSON arrays of texts.
 */
class SparkSql {
  public static void main(String[] arguments) throws IOException {
    SparkSession spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.log.level", "WARN")
            .config("spark.sql.warehouse.dir", arguments[0] + "/warehouse")
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.datetime.java8API.enabled", true)
            .config("spark.sql.shuffle.partitions", 1)
            .config("spark.sql.codegen.wholeStage", false)
            .config(
                "spark.sql.extensions",
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
            .getOrCreate();
    HttpServer server =
        HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[1])), 0);
    server.createContext("/", exchange -> answer(spark, exchange));
    server.start();
  }

  private static void answer(SparkSession spark, HttpExchange exchange) throws IOException {
    String sql = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    SparkSession.setActiveSession(spark);
    try {
      List<Row> rows = spark.sql(sql).collectAsList();
      send(
          exchange,
          200,
          new ObjectMapper().writeValueAsString(rows.stream().map(SparkSql::spell).toList()));
    } catch (Exception | LinkageError failure) {
      StringWriter trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      send(exchange, 500, trace.toString());
    }
  }

  private static List<String> spell(Row row) {
    return IntStream.range(0, row.length()).mapToObj(i -> spell(row.get(i))).toList();
  }

  private static String spell(Object value) {
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return value == null ? null : value.toString();
  }

  private static void send(HttpExchange exchange, int status, String text) throws IOException {
    try (exchange) {
      byte[] body = text.getBytes(UTF_8);
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
