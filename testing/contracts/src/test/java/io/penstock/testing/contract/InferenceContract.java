package io.penstock.testing.contract;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.fixture.StoreFixture.Limit;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** Columns whose types come from values: they alter none, in whichever order those arrive. */
public abstract class InferenceContract extends SinkScenario<StoreFixture> {
  private static final String UUID = "123e4567-e89b-12d3-a456-426614174000";

  public InferenceContract(StoreFixture store) {
    super(store);
    sink.set("auto.create", true);
  }

  @Test
  void keepsTheTextsOfAFieldThatWasNullAtFirst() {
    loadInTurn("{'note':null}", "{'note':'true'}", "{'note':'12345'}", "{'note':'[urgent] x'}");

    assertThat(store.rows("t"))
        .containsExactlyInAnyOrder(
            row((Object) null), row("true"), row("12345"), row("[urgent] x"));
  }

  @Test
  void widensWholeNumbersAndNeverRoundsAFraction() {
    sink.set("auto.evolve", true);
    if (refusesToWiden("0.5", "1.5e-45")) {
      return;
    }
    loadInTurn(
        "{'n':1,'up':10,'down':10.5,'tiny':1.5e-25,'late':0.5,'big':1}",
        "{'n':2,'up':10.5,'down':10,'tiny':7,'late':1.5e-45,'big':9223372036854775808}");

    assertThat(numbersOf("up", "down", "tiny", "late", "big"))
        .containsExactlyInAnyOrder(
            decimals("10", "10.5", "1.5e-25", "0.5", "1"),
            decimals("10.5", "10", "7", "1.5e-45", "9223372036854775808"));
  }

  @Test
  void leavesRoomForAFractionInATableThatCannotEvolve() {
    loadInTurn(
        "{'price':10,'sizes':[1]}",
        "{'price':10.5,'sizes':[1.5]}",
        "{'price':-9223372036854775808}");

    assertThat(numbersOf("price"))
        .containsExactlyInAnyOrder(
            decimals("10"), decimals("10.5"), decimals("-9223372036854775808"));
    assertThat(store.rows("t", "sizes"))
        .containsExactlyInAnyOrder(row("[1]"), row("[1.5]"), row((Object) null));
  }

  @Test
  void takesOtherTextInAKeyThatBeganWithUuids() {
    sink.set("auto.evolve", true).set("pk.mode", "record_value").set("pk.fields", "id");
    loadInTurn("{'id':'" + UUID + "'}", "{'id':'guest-7'}");

    assertThat(store.rows("t", "id")).containsExactlyInAnyOrder(row(UUID), row("guest-7"));
  }

  @Test
  void neverRoundsADecimalWhoseScaleNobodyDeclared() {
    sink.set("column.v.type", "decimal").tolerateErrors();
    loadInTurn("{'v':'0.5'}", "{'v':1.5e-45}");

    List<List<BigDecimal>> exact = List.of(decimals("0.5"), decimals("1.5e-45"));
    assertThat(numbersOf("v"))
        .containsExactlyInAnyOrderElementsOf(
            exact.subList(0, 2 - sink.deadLetters().offsets().size()));
    assertThat(sink.deadLetters().reasons()).allMatch(reason -> reason.contains("fraction digits"));
  }

  @Test
  void widensEachTypeToTextAfterARestart() {
    sink.set("auto.evolve", true);
    if (refusesToWiden("'2025-01-31'", "'soon'")) {
      return;
    }
    sink.set("db.timezone", "Asia/Tokyo");
    String[] columns = {"zip", "ok", "day", "id", "fee", "clock", "wall", "at"};
    loadInTurn(
        "{'zip':10115,'ok':true,'day':'2025-01-31','id':'"
            + UUID
            + "','fee':1.25,'clock':'10:00:00',"
            + "'wall':'2025-01-01T10:00:00.5','at':'2025-01-01T10:00:00Z'}",
        "{'ok':false,'fee':100,'clock':'10:00:00.25','wall':'2025-01-01 10:00',"
            + "'at':'2025-01-01T10:00:00.120+02:00'}",
        "{'zip':'01234','ok':1,'day':'soon','id':'"
            + UUID.replace('e', 'E')
            + "','fee':'free',"
            + "'clock':'noon','wall':'2025-01-01T10:00:00Z','at':'2025-01-01T10:00:00.123456789Z'}");

    List<String> last =
        row(
            "01234",
            1,
            "soon",
            UUID.replace('e', 'E'),
            "free",
            "noon",
            "2025-01-01T10:00:00Z",
            "2025-01-01T10:00:00.123456789Z");
    assertThat(store.rows("t", columns)).contains(last);
    assertThat(store.rows("t", "zip", "ok", "day", "id"))
        .contains(row(10115, true, "2025-01-31", UUID));
    // Files are never rewritten, so there the reader spells the older values.
    if (!store.limits().contains(Limit.ONLY_APPENDS)) {
      assertThat(store.rows("t", columns))
          .containsExactlyInAnyOrder(
              row(
                  10115,
                  true,
                  "2025-01-31",
                  UUID,
                  "1.25",
                  "10:00:00",
                  "2025-01-01T10:00:00.5",
                  "2025-01-01T10:00:00Z"),
              row(
                  null,
                  false,
                  null,
                  null,
                  100,
                  "10:00:00.25",
                  "2025-01-01T10:00:00",
                  "2025-01-01T08:00:00.12Z"),
              last);
    }
  }

  @Test
  void stillGuardsAColumnThatItHasWidenedOnce() {
    sink.set("auto.evolve", true);
    if (refusesToWiden("1", "'007'")) {
      return;
    }
    loadInTurn("{'v':1}", "{'v':1.5}", "{'v':'007'}");

    assertThat(store.rows("t")).hasSize(3).contains(row("007"));
  }

  @Test
  void infersTheSameTypesFromTextThatHasNone() {
    sink.set("auto.evolve", true);
    if (refusesToWiden("10115", "'01234'")) {
      return;
    }
    sink.set("value.format", "csv").set("csv.columns", "zip,price,at");
    loadInTurn("10115,10,2025-01-01 10:00:00+02:00", "01234,10.5,");

    assertThat(store.rows("t", "zip", "at"))
        .containsExactlyInAnyOrder(row(10115, "2025-01-01T08:00:00Z"), row("01234", null));
    assertThat(numbersOf("price")).containsExactlyInAnyOrder(decimals("10"), decimals("10.5"));
  }

  @Test
  void widensAListToJson() {
    sink.set("auto.evolve", true);
    if (refusesToWiden("['7']", "'7'")) {
      return;
    }
    loadInTurn("{'a':[1,null],'b':['7']}", "{'a':[1.5,'x'],'b':'7'}", "{'a':null,'b':[]}");

    assertThat(store.rows("t"))
        .containsExactlyInAnyOrder(
            row("[1,null]", "[\"7\"]"), row("[1.5,\"x\"]", "\"7\""), row(null, "[]"));
  }

  @Test
  void rejectsWhatAnInferredTypeWouldAlterUnlessItMayEvolve() {
    sink.tolerateErrors();
    loadInTurn("{'zip':10115,'at':'2025-01-01T10:00:00Z'}");
    produce(
        "{'zip':'01234'}", "{'at':'2025-01-01T10:00:00'}", "{'at':'2025-01-01T10:00:00.0000001Z'}");
    sink.load();

    assertThat(store.rows("t", "zip")).containsExactly(row(10115));
    String remedy = store.limits().contains(Limit.FIXED_TYPES) ? ".type" : "auto.evolve=true";
    assertThat(sink.deadLetters().reasons())
        .hasSize(3)
        .allSatisfy(reason -> assertThat(reason).contains("inferred type", remedy));
  }

  @Test
  void neverRetypesAColumnThatTheUserMadeOrNamedTheTypeOf() {
    createNumbersTable();
    sink.set("auto.evolve", true).set("column.m.type", "bigint").tolerateErrors();
    loadInTurn("{'n':1,'m':1}");
    produce("{'n':1.5}", "{'n':3,'m':'x'}", "{'n':'02','m':'02'}");
    sink.load();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, 1), row(2, 2));
    assertThat(sink.deadLetters().offsets()).containsExactly(1L, 2L);
  }

  @Test
  void letsTasksRaceToWidenAColumnToDifferentTypes() {
    sink.set("auto.evolve", true);
    if (refusesToWiden("1", "'n/a'")) {
      return;
    }
    List<String> later = List.of("1.5", "'007'", "2.5", "'n/a'");
    List<TaskDriver> tasks = Stream.generate(sink::startTask).limit(later.size()).toList();
    List<TopicPartition> partitions =
        IntStream.range(0, later.size()).mapToObj(i -> new TopicPartition("t", i)).toList();
    partitions.forEach(partition -> produce(partition, "{'v':" + partition.partition() + "}"));
    DrivenSink.allAtOnce(tasks, task -> task.assign(partitions.get(tasks.indexOf(task))).drain());
    partitions.forEach(p -> produce(p, "{'v':" + later.get(p.partition()) + "}"));

    DrivenSink.allAtOnce(tasks, TaskDriver::drain);

    assertThat(store.rows("t"))
        .extracting(row -> row.get(0).replaceFirst("(\\.5)0+$", "$1"))
        .containsExactlyInAnyOrder("0", "1", "2", "3", "1.5", "007", "2.5", "n/a");
  }

  @Test
  void keepsTheStringsOfJsonInAJsonColumnUnlessToldToParseThem() {
    assumeFalse(store.limits().contains(Limit.FEW_TYPES));
    store.createTable("t", ColumnType.JSON.named("a"), ColumnType.JSON.named("b"));
    produce("{'a':'7','b':'7'}", "{'a':'[draft] x','b':'[1]'}");

    sink.set("column.b.json.strings", "parse").load();

    assertThat(store.rows("t"))
        .containsExactlyInAnyOrder(row("\"7\"", "7"), row("\"[draft] x\"", "[1]"));
  }

  /** Whether the store cannot widen a column, and so has rejected the second value. */
  private boolean refusesToWiden(String first, String second) {
    if (!store.limits().contains(Limit.FIXED_TYPES)) {
      return false;
    }
    sink.tolerateErrors();
    loadInTurn("{'v':" + first + "}", "{'v':" + second + "}");
    assertThat(store.rows("t")).hasSize(1);
    assertOneDeadLetter("t-0@1", "inferred type", "column.v.type");
    return true;
  }

  /** Each message gets a task of its own, which knows only what the store tells it. */
  private void loadInTurn(String... messages) {
    for (String message : messages) {
      produce(message);
      sink.load();
    }
  }

  private List<List<BigDecimal>> numbersOf(String... columns) {
    return store.rows("t", columns).stream()
        .map(row -> decimals(row.toArray(String[]::new)))
        .toList();
  }

  private static List<BigDecimal> decimals(String... numbers) {
    return Stream.of(numbers).map(number -> new BigDecimal(number).stripTrailingZeros()).toList();
  }
}
