package io.penstock.spi.failure;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SecretsTest {
  @Test
  void hidesCredentialsInUrlsAndKeepsTheRest() {
    assertThat(Secrets.hide("no jdbc:x://h/db?user=u&sslPassword=abc&ssl=true here"))
        .isEqualTo("no jdbc:x://h/db?user=u&sslPassword=[hidden]&ssl=true here");
    assertThat(Secrets.hide("http://u:p@ss@localhost:8081/a"))
        .isEqualTo("http://u:[hidden]@localhost:8081/a");
    assertThat(Secrets.hide("http://localhost:8081/a@b")).isEqualTo("http://localhost:8081/a@b");
  }

  @Test
  void withholdsATraceWhoseCauseQuotesOne() {
    Exception clean = new IllegalStateException("refused");
    assertThat(Secrets.ifClean(clean)).isSameAs(clean);
    assertThat(Secrets.ifClean(new Exception("x", new Exception("db?password=abc")))).isNull();
  }
}
