package io.penstock.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.formats.Reading;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.Value;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.QuoteMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  private static final List<String> COLUMNS = List.of("id", "s");

  private final Reading csv = csv();

  @Provide
  Arbitrary<List<List<String>>> tables() {
    return Arbitraries.of("a", "word", " ", ",", ";", "\t", "\"", "\\", "\n", "\r", "é", "🧪")
        .list()
        .ofMaxSize(5)
        .map(parts -> String.join("", parts))
        .injectNull(0.1)
        .list()
        .ofSize(2)
        .list()
        .ofMaxSize(5);
  }

  @Provide
  Arbitrary<CSVFormat> dialects() {
    return Arbitraries.of(",", ";", "\t", "||", "§")
        .flatMap(
            delimiter ->
                Arbitraries.of("\n", "\r\n", "\r")
                    .map(
                        lineEnd ->
                            CSVFormat.RFC4180
                                .builder()
                                .setDelimiter(delimiter)
                                .setRecordSeparator(lineEnd)
                                .get()));
  }

  @Property(seed = "4", tries = 1000)
  void readsWhatCommonsCsvWrites(
      @ForAll("tables") List<List<String>> table,
      @ForAll("dialects") CSVFormat dialect,
      @ForAll boolean quoteAll)
      throws IOException {
    // Quoting only where needed, that library writes an empty string as it does a null.
    boolean hasEmpty = table.stream().anyMatch(row -> row.contains(""));
    QuoteMode mode = quoteAll || hasEmpty ? QuoteMode.ALL_NON_NULL : QuoteMode.MINIMAL;
    StringBuilder text = new StringBuilder();
    try (CSVPrinter printer = dialect.builder().setQuoteMode(mode).get().print(text)) {
      printer.printRecords(table);
    }
    assertThat(
            csv("csv.delimiter=" + dialect.getDelimiterString())
                .rows(text.toString().getBytes(UTF_8)))
        .isEqualTo(table.stream().map(row -> row(row.get(0), row.get(1))).toList());
  }

  @Test
  void eachMessageStandsAlone() {
    assertThat(csv.row("1,a")).isEqualTo(row("1", "a"));
    assertThat(csv.row("2,\"b\nc\"\r\n")).isEqualTo(row("2", "b\nc"));
    assertThatThrownBy(() -> csv.row("3,\"open"))
        .hasMessage("column \"s\": line 1: a quote is not closed");
    assertThat(csv.row("4,")).isEqualTo(row("4", null));
    assertThat(csv.row("5,\"\"")).isEqualTo(row("5", ""));
  }

  @Test
  void skipsAByteOrderMarkAndBlankLines() {
    assertThat(csv.rows("\uFEFF1,5\" disk\n\n\r\n2, b \n\n"))
        .containsExactly(row("1", "5\" disk"), row("2", " b "));
    assertThat(csv.rows("")).isEmpty();
  }

  @Test
  void aBlankLineOfASingleColumnIsANull() {
    Reading single = csv("csv.columns=s");
    assertThat(single.rows("a\r\n\r\nb\r\n"))
        .extracting(row -> row.get("s"))
        .containsExactly("TEXT \"a\"", "NULL null", "TEXT \"b\"");
    assertThat(single.row("")).isEqualTo(Map.of("s", "NULL null"));
  }

  @Test
  void aWrongCountNamesTheLineAndADelimiterThatFits() {
    assertThatThrownBy(() -> csv.rows("1,\"a\r\nb\"\n2,b,c"))
        .hasMessage("line 3: expected 2 fields, found 3");
    assertThatThrownBy(() -> csv.rows("1\ta")).hasMessageEndingWith("csv.delimiter=\\t");
    assertThatThrownBy(() -> csv.rows("\"1\";\"a\"")).hasMessageEndingWith("csv.delimiter=;");
  }

  @Test
  void followsTheSettingsForNullsQuotesAndEscapes() {
    assertThat(csv("csv.null=\\N", "csv.delimiter=\\t").rows("\\N\t\n\"\\N\"\tx"))
        .containsExactly(row(null, ""), row("\\N", "x"));
    assertThat(csv("csv.quote=").row("\"a,b\"")).isEqualTo(row("\"a", "b\""));
    assertThat(csv("csv.escape=\\").row("\"a\\\"\\\\\",\"\\n\"\"\""))
        .isEqualTo(row("a\"\\", "\\n\""));
  }

  @Test
  void eachMessagesHeaderNamesItsFields() {
    Reading headed = new Reading("csv", List.of(), "csv.header=true");
    assertThat(headed.row("id,s\n1,a")).isEqualTo(row("1", "a"));
    Shape first = headed.shape();
    assertThat(headed.row("s,id\nb,2")).isEqualTo(row("2", "b"));
    assertThatThrownBy(() -> headed.row("s,s\n1,2")).hasMessageContaining("twice");
    assertThatThrownBy(() -> headed.row("s,\n1,2")).hasMessageContaining("no name");
    assertThat(headed.rows("id,s\n")).isEmpty();
    assertThat(headed.row("\"id\",s\r\n3,c")).isEqualTo(row("3", "c"));
    assertThat(headed.shape()).isSameAs(first);
  }

  @Test
  void readsAHeaderAsPeopleTypeIt() {
    Reading headed = new Reading("csv", List.of(), "csv.header=true");
    assertThat(headed.row("id , s\n  \n1,a\n ")).isEqualTo(row("1", "a"));
    assertThatThrownBy(() -> headed.row("id;s\n1;a")).hasMessageContaining("csv.delimiter=;");
  }

  @Test
  void namedColumnsReplaceTheHeaders() {
    assertThat(csv("csv.header=true", "csv.columns=id,s").row("No,Text\n1,a"))
        .isEqualTo(row("1", "a"));
  }

  @Test
  void needsNamesFromSomewhere() {
    assertThatThrownBy(() -> new Reading("csv", List.of()))
        .isInstanceOf(FatalException.class)
        .hasMessageContaining("csv.columns");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "csv.delimiter=",
        "csv.delimiter=\"",
        "csv.quote=''",
        "csv.null=NA,\"",
        "csv.comment=a b",
        "csv.columns=a,a"
      })
  void refusesASettingByName(String line) {
    assertThatThrownBy(() -> csv(line))
        .isInstanceOfSatisfying(
            FatalException.class, e -> assertThat(line).startsWith(e.setting() + "="));
  }

  private static Reading csv(String... settings) {
    return new Reading("csv", COLUMNS, settings);
  }

  private static Map<String, String> row(String id, String s) {
    return Map.of("id", shown(id), "s", shown(s));
  }

  private static String shown(String field) {
    if (field == null) {
      return "NULL null";
    }
    Value value = new Value();
    value.setText(field);
    return "TEXT " + Reading.json(value);
  }

  @Test
  void trimsPaddingOutsideQuotesWhenTold() {
    assertThat(
            new Reading("csv", List.of("a", "b", "c"), "csv.trim=true").row(" x y , \" z, \" ,  "))
        .isEqualTo(Map.of("a", "TEXT \"x y\"", "b", "TEXT \" z, \"", "c", "NULL null"));
  }

  @Test
  void laxLinesMayLackFieldsButLoseNone() {
    Reading lax = new Reading("csv", List.of("a", "b"), "csv.lax=true");
    assertThat(lax.rows("1\n2,\"x\" y,,"))
        .extracting(row -> row.get("b"))
        .containsExactly("NULL null", "TEXT \"\\\"x\\\" y\"");
    assertThatThrownBy(() -> lax.rows("1,2,3")).hasMessageContaining("found 3");
    assertThatThrownBy(() -> lax.rows("1;2")).hasMessageContaining("csv.delimiter=;");
    assertThatThrownBy(() -> lax.rows("1,\"x\n2,\"y\"")).hasMessageContaining("closing quote");
  }

  @Test
  void takesSeveralNullMarkersButNoneThatHoldsTheDelimiter() {
    assertThat(csv("csv.null=NA, NULL,").rows("NA,NULL\n,\"NA\""))
        .containsExactly(
            Map.of("id", "NULL null", "s", "NULL null"),
            Map.of("id", "NULL null", "s", "TEXT \"NA\""));
    assertThatThrownBy(() -> csv("csv.null=a;b", "csv.delimiter=;"))
        .hasMessageContaining("csv.null");
  }

  @Test
  void skipsCommentsButNotQuotedTextThatLooksLikeOne() {
    assertThat(csv("csv.comment=//").rows("// it's,\"open\r\n\"//x\n//y\",/\n\n//"))
        .containsExactly(Map.of("id", "TEXT \"//x\\n//y\"", "s", "TEXT \"/\""));
  }

  @Test
  void rejectsTheNullOfCopyUnlessNullsAreDeclared() {
    assertThatThrownBy(() -> csv().rows("\\N,x")).hasMessageContaining("value.format=copy");
    assertThat(csv().row("\"\\N\",x")).containsEntry("id", "TEXT \"\\\\N\"");
    assertThat(csv("csv.null=").row("\\N,x")).containsEntry("id", "TEXT \"\\\\N\"");
  }
}
