package io.penstock.spi.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataTypesTest {
  @Test
  void readsSizesAndLists() {
    assertThat(DataTypes.parse(" Decimal(12, 2)[] "))
        .isEqualTo(DataType.list(DataType.decimal(12, 2), true));
    assertThat(DataTypes.parse("varchar(3)")).isEqualTo(DataType.text(3));
    assertThat(DataTypes.parse("timestamptz")).isEqualTo(DataType.instant(6));
  }

  @ParameterizedTest
  @CsvSource({
    "int8, tinyint or bigint",
    "float, real or double",
    "time(10), 0 to 9",
    "varchar(0), length",
    "int; DROP TABLE t, not a type"
  })
  void saysWhyANameIsRefused(String name, String reason) {
    assertThatThrownBy(() -> DataTypes.parse(name))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(reason);
  }
}
