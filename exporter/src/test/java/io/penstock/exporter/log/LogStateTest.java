package io.penstock.exporter.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.KeyRange;
import io.penstock.exporter.RangePosition;
import io.penstock.exporter.SplitPlan;
import io.penstock.exporter.StoredJson;
import io.penstock.spi.export.Selection;
import io.penstock.spi.log.LogPosition;
import io.penstock.spi.log.LogTable;
import io.penstock.spi.store.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogStateTest {
  private static final TableName NAME = new TableName("public", "t");
  private static final LogTable TABLE = table(7, "a", "1");
  private static final SplitPlan PLAN =
      new SplitPlan(List.of("id"), false, false, List.of(), List.of("[5]"));
  private static final RangePosition HALF = new RangePosition("[3]", 0, 0, false);
  private static final RangePosition DONE = new RangePosition("[9]", 0, 0, true);
  private static final LogState BEGUN =
      LogState.NONE
          .in("1/1")
          .at(new LogPosition(1L << 40, 2, 1))
          .after(TABLE, range(0), HALF)
          .seenAt(9)
          .withRemoved("public.t", List.of(8L));

  /** What a release has stored must open in every later one. */
  @Test
  void readsItsStoredForm() {
    String stored =
        """
        {"version":1,"history":"1/1","commit":1099511627776,"changes":2,"records":1,"horizon":9,"tables":"%s"}"""
            .formatted(
                """
        {"all":{"public.t":{"id":7,"capture":"a","version":"1","key":["id"]}},\
        "snapshots":{"public.t":{"plan":{"order":["id"],"cursor":false,"nulls":false,"start":[],"bounds":["[5]"]},\
        "positions":{"0":{"after":"[3]","tied":0,"checksum":0,"done":false}}}},"removed":{"public.t":[8]}}"""
                    .replace("\"", "\\\""));

    assertThat(LogState.fromMap(StoredJson.read(stored, Map.class))).isEqualTo(BEGUN);
    assertThat(LogState.fromMap(BEGUN.toMap())).isEqualTo(BEGUN);
  }

  @ParameterizedTest
  @CsvSource({"version,2", "commit,-1", "changes,many", "tables,{", "tables,{}", "history,7"})
  void refusesADamagedState(String field, String value) {
    Map<String, Object> stored = new HashMap<>(BEGUN.toMap());
    stored.put(field, value.matches("-?\\d") ? (Object) Integer.valueOf(value) : value);

    assertThatThrownBy(() -> LogState.fromMap(stored)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void forgetsASnapshotOnlyWhenAllItsRangesAreDone() {
    LogState oneDone = BEGUN.after(TABLE, range(1), DONE);

    assertThat(oneDone.snapshots().get("public.t").position(0)).isEqualTo(HALF);
    assertThat(oneDone.after(TABLE, range(0), DONE).snapshots()).isEmpty();
    assertThat(oneDone.readingAgain(TABLE, PLAN).snapshots().get("public.t").positions()).isEmpty();
  }

  @Test
  void aTableContinuesOnlyWithItsIdAndItsCapture() {
    assertThat(BEGUN.continuesIn(table(7, "a", "2"))).isTrue();
    assertThat(BEGUN.continuesIn(table(8, "a", "1"))).isFalse();
    assertThat(BEGUN.continuesIn(table(7, "b", "1"))).isFalse();
  }

  @Test
  void remembersThatATableWhichWasLeftHasATopic() {
    LogState left = BEGUN.leaving("public.t");

    assertThat(left.continuesIn(TABLE)).isFalse();
    assertThat(left.snapshots()).isEmpty();
    assertThat(left.removed()).isEmpty();
    assertThat(left.tables()).containsKey("public.t");
  }

  private static LogTable table(long id, String capture, String version) {
    return new LogTable(NAME, id, capture, version, List.of("id"), List.of("id"), null);
  }

  private static KeyRange range(int number) {
    return new KeyRange(new ExportedTable(new Selection(NAME, "", ""), "t"), PLAN, number);
  }
}
