package io.penstock.testing.contract.export;

import static io.penstock.testing.fixture.ColumnSpec.Rule.NOT_NULL;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.DrivenSource;
import io.penstock.testing.driver.RunsAlone;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.ExportFixture;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a driven export starts with: an empty database, and a source for its table {@code t}. */
@ExtendWith(RunsAlone.Extension.class)
public abstract class ExportScenario<F extends ExportFixture> {
  protected final F store;
  protected final DrivenSource source;

  protected ExportScenario(F store) {
    this.store = store;
    this.source = new DrivenSource(store.settings());
  }

  @AfterEach
  void closeSourceAndStore() {
    try (store) {
      source.close();
    }
  }

  /** Creates {@code t} with the key {@code id}, and these columns after it. */
  protected void createTableWithIds(ColumnSpec... others) {
    store.createKeyedTable(
        "t",
        List.of("id"),
        Stream.concat(Stream.of(INT64.named("id", NOT_NULL)), Stream.of(others))
            .toArray(ColumnSpec[]::new));
  }

  /** Adds rows to {@code t}, given in JSON with single quotes. */
  protected void insert(String... rows) {
    Transfer.insert(store, "t", Stream.of(rows).map(row -> row.replace('\'', '"')).toList());
  }

  /** A row for each number from the first up to, but not including, the second. */
  protected void insert(long from, long to, LongFunction<String> row) {
    insert(LongStream.range(from, to).mapToObj(row).toArray(String[]::new));
  }

  protected void insertIds(long from, long to) {
    insert(from, to, id -> "{'id':" + id + "}");
  }

  /** The field {@code id} of each record, in the order of their export. */
  protected List<Long> ids() {
    return source.texts().stream().map(ExportedRecords::idOf).toList();
  }

  /** Each id of the range has been exported once, and nothing else. */
  protected void assertIds(long from, long to) {
    assertThat(ids().stream().sorted().toList())
        .isEqualTo(LongStream.range(from, to).boxed().toList());
  }

  /** The values, with single quotes for double ones. */
  protected List<String> json() {
    return source.texts().stream().map(text -> text.replace('"', '\'')).toList();
  }
}
