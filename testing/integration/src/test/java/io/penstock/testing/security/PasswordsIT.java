package io.penstock.testing.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.testing.TestStore;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.DrivenSource;
import io.penstock.testing.driver.MemoryLog;
import io.penstock.testing.fixture.StoreFixture;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.logging.Handler;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** However a URL with a password in it is wrong, no message, trace or log shows that password. */
class PasswordsIT {
  private static final String SECRET = "CANARY";

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "JDBC", "MARIADB", "CLICKHOUSE"})
  void ofAServer(TestStore kind) {
    try (StoreFixture store = kind.newFixture()) {
      String address = store.settings().get("connection.url").split("\\?", 2)[0];
      String parameters = kind == TestStore.MARIADB ? "?sslMode=disable&" : "?";
      assertHidden(
          store,
          address + "_absent" + parameters + "password=" + SECRET,
          address + "_absent" + parameters + "password=a " + SECRET + "%zz",
          address + ";password=" + SECRET,
          address + "/more" + parameters + "password=" + SECRET,
          address.replaceFirst("/\\w+$", "") + "x" + parameters + "password=" + SECRET,
          address.replace("//", "//user:" + SECRET + "@"),
          address.replace("//", "//" + Loopback.HOST + ":" + SECRET + "?x@"));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "SQLITE", "DUCKDB"})
  void ofAFile(TestStore kind, @TempDir Path folder) throws IOException {
    try (StoreFixture store = kind.newFixture()) {
      String start =
          "jdbc:"
              + kind.name().toLowerCase(Locale.ROOT)
              + ":"
              + Files.createFile(folder.resolve("file"))
              + "/db";
      assertHidden(
          store,
          start + (kind == TestStore.SQLITE ? "?password=" : ";PASSWORD=") + SECRET + ";unknown");
    }
  }

  /** The drivers log through the JDK, and all else to the standard error. */
  private static void assertHidden(StoreFixture store, String... urls) {
    ByteArrayOutputStream logs = new ByteArrayOutputStream();
    PrintStream standardError = System.err;
    Handler jdk = new StreamHandler(logs, new SimpleFormatter());
    Logger.getLogger("").addHandler(jdk);
    System.setErr(new PrintStream(logs, true, UTF_8));
    try {
      for (String url : urls) {
        assertThat(failuresOf(store, url))
            .as(url)
            .isNotEmpty()
            .noneMatch(text -> text.contains(SECRET));
      }
    } finally {
      System.setErr(standardError);
      Logger.getLogger("").removeHandler(jdk);
      jdk.flush();
    }
    assertThat(logs.toString(UTF_8)).doesNotContain(SECRET);
  }

  private static List<String> failuresOf(StoreFixture store, String url) {
    MemoryLog log = new MemoryLog();
    log.append(new TopicPartition("t", 0), null, "{}".getBytes(UTF_8), null);
    try (DrivenSink sink = new DrivenSink("sink", log, store.settings());
        DrivenSource source = new DrivenSource(store.settings())) {
      sink.set("connection.url", url).set("max.retries", 0);
      source.set("connection.url", url).set("query.retry.attempts", 0);
      return List.of(
          sink.validate().toString(),
          sink.loadUntilFailure(),
          source.validate().toString(),
          source.runUntilFailure());
    }
  }
}
