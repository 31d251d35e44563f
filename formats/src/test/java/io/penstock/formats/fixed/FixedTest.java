package io.penstock.formats.fixed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.formats.Reading;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FixedTest {
  private static Reading reading(String... settings) {
    return new Reading("fixed", List.of("id", "name"), settings);
  }

  @Test
  void cutsLinesByCharactersAndDropsPaddingAndGaps() {
    assertThat(
            reading("fixed.widths=3,-1,3", "fixed.null=NA")
                .rows("  1|Zoë\r\n\n2  |   \n 3 |NA ".getBytes(UTF_8)))
        .containsExactly(
            Map.of("id", "TEXT \"1\"", "name", "TEXT \"Zoë\""),
            Map.of("id", "TEXT \"2\"", "name", "NULL null"),
            Map.of("id", "TEXT \"3\"", "name", "NULL null"));
  }

  @Test
  void countsBytesWhenTold() {
    assertThat(reading("fixed.widths=2,1", "fixed.unit=bytes").row("ëx"))
        .containsEntry("name", "TEXT \"x\"");
  }

  @Test
  void rejectsALineOfAnotherLengthUnlessLaxAndOnlyPaddingDiffers() {
    assertThatThrownBy(() -> reading("fixed.widths=3,3").rows("  1abc\n 2abc"))
        .isInstanceOf(BadRowException.class)
        .hasMessageContainingAll("line 2", "has 5 characters", "add up to 6", "fixed.lax");
    Reading lax = reading("fixed.widths=3,3", "fixed.lax=true");
    assertThat(lax.rows("  1a\n  2abc  "))
        .extracting(row -> row.get("name"))
        .containsExactly("TEXT \"a\"", "TEXT \"abc\"");
    assertThatThrownBy(() -> lax.rows("  1abcd")).hasMessageContaining("has 7 characters");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "3,0", "-3", "3,x", "3", "3,3,3"})
  void refusesWidthsThatDoNotFitTheColumns(String widths) {
    assertThatThrownBy(() -> reading("fixed.widths=" + widths))
        .isInstanceOf(FatalException.class)
        .hasMessageContaining("fixed.widths");
  }
}
