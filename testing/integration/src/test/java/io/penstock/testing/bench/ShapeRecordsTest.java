package io.penstock.testing.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.benchmarks.shape.Shape;
import io.penstock.benchmarks.shape.ShapeRecords;
import io.penstock.benchmarks.shape.ShapeRows;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The benchmark must not credit an export whose records are wrong. */
class ShapeRecordsTest {
  @ParameterizedTest
  @CsvSource({"plain, c3, 1", "plain, c1, x", "nested, id, 1", "nulls, c49, 1"})
  void takesARightRecordAndRefusesAChangedValue(String name, String field, String insertion) {
    Shape shape =
        Shape.ALL.stream().filter(each -> each.name().equals(name)).findAny().orElseThrow();
    ShapeRecords records = ShapeRecords.json(shape);
    String right = new String(new ShapeRows(shape).json(7), UTF_8);
    String wrong = right.replaceFirst("(\"" + field + "\":\"?)(null)?", "$1" + insertion);

    assertThat(records.check(right.getBytes(UTF_8))).isEqualTo(7);
    assertThatThrownBy(() -> records.check(wrong.getBytes(UTF_8)))
        .hasMessageContaining("was exported as");
  }
}
