package io.penstock.formats.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.formats.Reading;
import io.penstock.spi.row.Value;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The text of COPY and INTO OUTFILE, as the servers' manuals describe it. */
class CopyTest {
  @Test
  void readsTheEscapesOfBothServers() {
    Map.of(
            "C:\\\\tmp",
            "C:\\tmp",
            "\\b\\f\\n\\r\\t\\v",
            "\b\f\n\r\t\u000B",
            "\\101\\x41\\x4g\\xg\\303\\251",
            "AA\u0004gxgé",
            "a\\\tb\\\nc\rd",
            "a\tb\nc\rd",
            "\\0\\Z\\07",
            "\0\u001A\0" + "7",
            "\\\\N",
            "\\N",
            "\"q\" ",
            "\"q\" ",
            "\\\\.",
            "\\.")
        .forEach(
            (written, meant) ->
                assertThat(copy().rows(written + "\t\\N\n\t" + written))
                    .as(written)
                    .containsExactly(row(meant, null), row("", meant)));
  }

  @Test
  void asksForTheDialectWhereTheServersDiffer() {
    assertThatThrownBy(() -> copy().rows("a\tb\n\\012\tx"))
        .hasMessageContainingAll("row 2", "\"a\"", "copy.dialect");
    assertThat(copy("copy.dialect=postgresql").row("\\012\t\\Z")).isEqualTo(row("\n", "Z"));
    assertThat(copy("copy.dialect=mysql").row("\\012\t\\f\\x41\\1"))
        .isEqualTo(row("\0" + "12", "fx411"));
  }

  @Test
  void aCarriageReturnEndsLinesOnlyIfAllHaveOne() {
    assertThat(copy().rows("1\t\\N\r\n2\t\r\n\\.\r\n"))
        .containsExactly(row("1", null), row("2", ""));
    assertThat(copy().rows("1\tx\r\n2\ty\n")).containsExactly(row("1", "x\r"), row("2", "y"));
    assertThat(copy("copy.dialect=mysql").rows("1\tx\r\n")).containsExactly(row("1", "x\r"));
  }

  @Test
  void rejectsWhatWouldBeLostOrShifted() {
    assertThat(copy().rows("1\tx\n\n\\.\n\n")).containsExactly(row("1", "x"));
    assertThatThrownBy(() -> copy().rows("\\.\n1\tx")).hasMessageContaining("ends the data");
    assertThatThrownBy(() -> copy().rows("1\tx\\")).hasMessageContaining("backslash");
    assertThatThrownBy(() -> copy().rows("1\tx\ty"))
        .hasMessageContaining("expected 2 fields, found 3");
  }

  @Test
  void followsItsSettings() {
    assertThat(copy("copy.delimiter=|", "copy.null=NULL,").rows("a\\|b|NULL\n|\\NULL"))
        .containsExactly(row("a|b", null), row(null, "NULL"));
    assertThat(copy("copy.columns=only").rows("\nx\n"))
        .containsExactly(Map.of("only", shown("")), Map.of("only", shown("x")));
    assertThatThrownBy(() -> copy("copy.delimiter=n")).hasMessageContaining("copy.delimiter");
  }

  private static Reading copy(String... settings) {
    return new Reading("copy", List.of("a", "b"), settings);
  }

  private static Map<String, String> row(String a, String b) {
    return Map.of("a", shown(a), "b", shown(b));
  }

  private static String shown(String text) {
    if (text == null) {
      return "NULL null";
    }
    Value value = new Value();
    value.setText(text);
    return "TEXT " + Reading.json(value);
  }
}
