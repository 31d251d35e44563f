package io.penstock.engine.convert.infer;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.engine.convert.Converting;
import io.penstock.spi.row.Typing;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.InferenceLimits;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.DataTypes;
import io.penstock.spi.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypeInferenceTest {
  private static final InferenceLimits ROOMY = InferenceLimits.of(DataType.ANY_DECIMAL);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          null; null |
          null; 4 | bigint
          1; 1.5 | decimal
          1; 1.0 | decimal
          1; 9223372036854775808 | decimal
          1.5e-25 | decimal
          1e5000 | text
          10115; "01234" | text
          10115; "10115" | text
          null; "true" | text
          true; null | boolean
          true; 1 | text
          null; "2024-03-01" | date
          null; "2024-02-30" | text
          null; "1 March 2024" | text
          1; "2024-03-01" | text
          null; "2024-03-01"; "2024-03-01T10:00:00" | text
          null; "2024-03-01T10:00"; "2024-03-01 10:00:00.123456" | timestamp
          null; "2025-01-01T10:00:00.000Z"; "2025-01-01T10:00:00+02:00" | timestamptz
          null; "2025-01-01T10:00:00Z"; "2025-01-01T10:00:00" | text
          null; "2025-01-01T10:00:00.123456789Z" | text
          null; "2025-01-01T24:00:00Z" | text
          null; "infinity" | text
          null; "10:00:00"; "23:59:59.5" | time
          null; "10:00" | text
          null; "123e4567-e89b-12d3-a456-426614174000" | uuid
          null; "123E4567-E89B-12D3-A456-426614174000" | text
          null; "123e4567e89b12d3a456426614174000" | text
          []; [2, null] | bigint[]
          ["2024-03-01"] | text[]
          []; [null] | json
          [1]; [1.5] | json
          [1]; ["a"]; [2] | json
          [1]; 7 | json
          [[1]] | json
          {"a": 1}; "x" | json
          """)
  void infersFromAllTheValuesOfJson(String documents, String expected) {
    check(ROOMY, Typing.VALUES, documents, Converting::json, expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1; -2 | bigint
          1; 1.50 | decimal
          10115; 01234 | text
          +4912 | text
          12E3 | text
          NaN | text
          8944123456789012345678 | text
          TRUE; false | boolean
          true; n | text
          2024-03-01; 2024-03-01 10:00:00 | timestamp
          2024-03-01 10:00+01 | timestamptz
          [1] | text
          """)
  void readsTextThatHasNoTypes(String texts, String expected) {
    check(ROOMY, Typing.NONE, texts, Converting::text, expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          10; 19.99 | decimal
          10; 1.5e-25 | double
          0.8444218515250481 | double
          1e30 | double
          12345678901234567.123456789012 | decimal
          12345678901234567.89; 1.5e-25 | text
          1e400 | text
          null; "2299-12-31" | date
          null; "9999-12-31" | text
          null; "0001-01-01T00:00:00Z" | text
          [1] | json
          """)
  void choosesNoTypeThatTheStoreWouldRoundOrRefuse(String documents, String expected) {
    InferenceLimits limits =
        InferenceLimits.of(DataType.decimal(38, 18)).avoiding(TypeKind.LIST).withYears(1900, 2299);
    check(limits, Typing.VALUES, documents, Converting::json, expected);
  }

  private static void check(
      InferenceLimits limits,
      Typing typing,
      String values,
      Function<String, Value> reader,
      String expected) {
    InferredTypes types = new InferredTypes(new Converting().conversions, limits, null);
    List<String> texts = new ArrayList<>(List.of(values.split("; ")));
    for (int turn = 0; turn < texts.size(); turn++) {
      Collections.rotate(texts, 1);
      TypeInference inference = new TypeInference(types, "c", typing);
      texts.stream().map(reader).forEach(inference::observe);
      assertThat(inference.type())
          .as("%s", texts)
          .isEqualTo(expected == null ? null : DataTypes.parse(expected));
    }
  }
}
