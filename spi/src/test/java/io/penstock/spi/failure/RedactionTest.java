package io.penstock.spi.failure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.ConnectException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class RedactionTest {
  @Test
  void anArgumentIsAValueUnlessItIsDeclaredPlain() {
    Reason reason = Reason.of("%s is not in %s", "4111", Reason.plain("cards"));

    assertThat("" + reason).isEqualTo("[hidden] is not in cards");
    assertThat(new BadRowException("c", reason))
        .hasMessage("column \"c\": [hidden] is not in cards");
    assertThat(Redaction.SHOW_VALUES.show(reason)).isEqualTo("4111 is not in cards");
  }

  @Test
  void aTraceKeepsClassesAndFramesButNoMessageOfALibrary() {
    SQLException driver = new SQLException("row (4111)", new ConnectException("refused"));
    driver.addSuppressed(new NumberFormatException("4111"));
    FatalException failure = new FatalException(Reason.of("Cannot load %s", 4111), driver);

    assertThat(print(Redaction.HIDE_VALUES.trace(failure)))
        .contains("Cannot load [hidden]", "java.sql.SQLException", "refused", "RedactionTest.java")
        .doesNotContain("4111");
    assertThat(print(Redaction.SHOW_VALUES.trace(failure))).contains("row (4111)");
  }

  @Test
  void anUnexpectedExceptionIsNamedButNotQuoted() {
    assertThat(Redaction.HIDE_VALUES.show(new NumberFormatException("4111")))
        .isEqualTo("java.lang.NumberFormatException");
  }

  private static String print(Throwable failure) {
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return trace.toString();
  }
}
