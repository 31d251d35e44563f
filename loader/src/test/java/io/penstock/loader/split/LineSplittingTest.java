package io.penstock.loader.split;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.formats.csv.CsvGrammar;
import io.penstock.formats.csv.CsvSyntax;
import io.penstock.spi.format.schema.NullMarkers;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The records of COPY's text and of CSV with comments, wherever their chunks end. */
class LineSplittingTest {
  @Test
  void anEscapedLineFeedOrABareCarriageReturnEndsNoRecordOfCopy() throws IOException {
    assertThat(
            Records.of(
                "a\\\nb\\\\\nc\rd\r\n\n" + "x".repeat(30) + "\\\n\nlast",
                sink -> new CopySplitter(false, 1, 20, sink)))
        .containsExactly("1:a\\\nb\\\\", "3:c\rd\r", "4:", "5:32 bytes", "7:last");
    assertThat(Records.of("12345\r\nb\\\r\n\r\n", sink -> new CopySplitter(true, 1, 5, sink)))
        .containsExactly("1:12345", "2:b\\\r", "3:");
  }

  @Test
  void aQuoteInACommentOpensNoField() throws IOException {
    CsvGrammar grammar =
        CsvGrammar.of(
            new CsvSyntax(",", '"', CsvSyntax.NONE, NullMarkers.EMPTY, false, false, "//", false));
    assertThat(
            Records.of(
                "// a,\"b\n/,\"c\n//d\"\n\"e\nf\"", sink -> new Splitter(grammar, 1, 100, sink)))
        .containsExactly("1:// a,\"b", "2:/,\"c\n//d\"", "4:\"e\nf\"");
  }
}
