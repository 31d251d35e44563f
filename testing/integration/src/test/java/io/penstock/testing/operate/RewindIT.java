package io.penstock.testing.operate;

import static io.penstock.testing.fixture.ColumnType.INT64;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.memory.CommitProtocol;
import io.penstock.testing.memory.MemoryFixture;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code penstock rewind} says before it changes anything, with a stand-in for Connect. */
class RewindIT {
  @AutoClose
  private final OperatedSink sink = new OperatedSink(new MemoryFixture(CommitProtocol.SAVEPOINTS));

  @Test
  void warnsOfRecordsThatCannotBeReadAgain() throws IOException {
    sink.store.createTable("t", INT64.named("id"));
    sink.send("{'id':1}", "{'id':2}");
    sink.load();
    assertThat(rewind().out()).contains("READ_AGAIN").doesNotContain("expired");

    sink.expireBefore(0, 1);
    Run run = rewind();
    assertThat(run.endedWith(1)).contains(sink.name + "-0 below offset 1 have expired");
    assertThat(run.err()).contains("Rows would repeat");
  }

  @Test
  void printsOneLineOfJson() throws IOException {
    sink.store.createTable("t", INT64.named("id"));
    sink.send("{'id':1}");
    sink.load();

    Run run = rewind("--json", "--yes", "--allow-repeats");
    assertThat(run.endedWith(0)).hasLineCount(1).contains("The offsets are moved");
    assertThat(run.rows("partitions", "read_again")).containsExactly("1");
    assertThat(run.err()).contains("READ_AGAIN");
  }

  @ParameterizedTest
  @CsvSource({"yes, true", "' Y ', true", "no, false", "yesterday, false", "'', false"})
  void movesNothingUnlessTheAnswerIsYes(String answer, boolean moves) throws IOException {
    sink.store.createTable("t", INT64.named("id"));
    sink.send("{'id':1}");
    sink.load();
    InputStream usual = System.in;
    System.setIn(new ByteArrayInputStream(answer.getBytes(UTF_8)));
    try (ConnectStandIn connect = new ConnectStandIn(sink)) {
      Run run = connect.run("rewind", "--to=1h", "--allow-repeats");

      assertThat(run.endedWith(moves ? 0 : 1)).contains("READ_AGAIN");
      assertThat(run.err()).contains("move these offsets? [yes/no]");
      assertThat(run.err().contains("Nothing was changed")).isEqualTo(!moves);
      assertThat(connect.changes())
          .isEqualTo(
              moves ? List.of("PUT /connectors/c/stop", "PATCH /connectors/c/offsets") : List.of());
    } finally {
      System.setIn(usual);
    }
  }

  private Run rewind(String... options) throws IOException {
    try (ConnectStandIn connect = new ConnectStandIn(sink)) {
      return connect.run(
          Stream.concat(Stream.of("rewind", "--to=1h"), Stream.of(options)).toArray(String[]::new));
    }
  }
}
