package io.penstock.connector.monitor;

import static io.penstock.exporter.ExportActivity.AWAITING_KAFKA;
import static io.penstock.exporter.ExportActivity.AWAITING_ROWS;
import static io.penstock.exporter.ExportActivity.READING;
import static io.penstock.spi.metrics.Activity.AWAITING_PARSERS;
import static io.penstock.spi.metrics.Activity.AWAITING_RECORDS;
import static io.penstock.spi.metrics.Activity.COMMITTING;
import static io.penstock.spi.metrics.Activity.SENDING;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.connector.sink.SinkSettings;
import io.penstock.exporter.ExportActivity;
import io.penstock.exporter.ExportStats;
import io.penstock.spi.metrics.Activity;
import io.penstock.spi.metrics.ActivityTimes;
import io.penstock.spi.metrics.Bottleneck;
import io.penstock.spi.metrics.Commit;
import io.penstock.spi.metrics.Counts;
import io.penstock.spi.metrics.LoadStats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReportsTest {
  private static final Duration MINUTE = ofSeconds(60);
  private static final Counts COUNTS = new Counts(6_000_000, 12, 0, 660_000_000, 0, 0);

  @Test
  void theSinksLineIsAsTheManualShowsIt() throws IOException {
    SinkReport report =
        sink(
            Map.of(
                AWAITING_PARSERS,
                ofSeconds(39),
                SENDING,
                ofSeconds(15),
                COMMITTING,
                ofSeconds(3),
                AWAITING_RECORDS,
                ofSeconds(3)),
            95);

    assertThat(report.line()).endsWith("Limited by parsing: raise pipeline.parsers.");
    assertThat(Files.readString(Path.of("../docs/reference/operating.md")).replaceAll("\\s+", " "))
        .contains(report.line());
  }

  @Test
  void aSinkThatWaitsForRecordsIsLimitedOnlyIfTheyAreOld() {
    SinkReport prompt = sink(Map.of(AWAITING_RECORDS, MINUTE), 2);
    SinkReport behind = sink(Map.of(AWAITING_RECORDS, MINUTE), 300);

    assertThat(prompt.bottleneck()).isEqualTo("none");
    assertThat(prompt.line()).endsWith("Keeping up with the topics.");
    assertThat(behind.bottleneck()).isEqualTo("reading");
    assertThat(behind.line()).contains("tasks.max", "value.format");
  }

  @Test
  void aSinkThatIsBehindDoesNotKeepUpBetweenItsCommits() {
    Commit late =
        new Commit(
            Instant.EPOCH, Duration.ofMinutes(5), ZERO, Duration.ofHours(2), Set.of(), COUNTS);
    Function<Duration, String> limit =
        parsing ->
            new SinkReport(
                    new LoadStats(
                        MINUTE,
                        Counts.NONE,
                        0,
                        0,
                        new ActivityTimes<>(
                            Map.of(AWAITING_RECORDS, MINUTE, Activity.PARSING, parsing)),
                        ZERO,
                        0,
                        0,
                        late),
                    false)
                .bottleneck();

    assertThat(limit.apply(ofSeconds(1))).isEqualTo("reading");
    assertThat(limit.apply(ZERO)).isEqualTo("none");
  }

  @Test
  void adviceNamesOnlySettingsThatExist() {
    List<String> named =
        Stream.of(Bottleneck.values())
            .flatMap(limit -> Pattern.compile("\\w+(\\.\\w+)+").matcher(limit.advice()).results())
            .map(MatchResult::group)
            .toList();

    assertThat(named).isNotEmpty().isSubsetOf(SinkSettings.definition().names());
  }

  @Test
  void theSourceNamesItsLimit() {
    assertThat(source(Map.of(AWAITING_KAFKA, MINUTE), 0, 0)).contains("Limited by Kafka");
    assertThat(source(Map.of(AWAITING_ROWS, MINUTE, READING, MINUTE), 0, 0))
        .contains("Limited by reading");
    assertThat(source(Map.of(AWAITING_ROWS, MINUTE), 0, 1))
        .contains("cursor held back 10.0 s", "Limited by open transactions");
    assertThat(source(Map.of(AWAITING_ROWS, MINUTE), 3, 0))
        .contains("3 retries", "Limited by outages");
    assertThat(source(Map.of(AWAITING_ROWS, MINUTE), 0, 0)).endsWith("Keeping up with the tables.");
  }

  private static SinkReport sink(Map<Activity, Duration> times, int delaySeconds) {
    Commit last =
        new Commit(Instant.EPOCH, ofSeconds(1), ZERO, ofSeconds(delaySeconds), Set.of(), COUNTS);
    return new SinkReport(
        new LoadStats(MINUTE, COUNTS, 60, 0, new ActivityTimes<>(times), ZERO, 0, 0, last), true);
  }

  private static String source(Map<ExportActivity, Duration> times, int retries, int awaited) {
    return new SourceReport(
            new ExportStats(
                MINUTE,
                0,
                0,
                retries,
                new ActivityTimes<>(times),
                0,
                null,
                null,
                ofSeconds(10),
                awaited,
                null,
                0))
        .line();
  }
}
