package io.penstock.testing.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A row that waits for its parent is no outage, so these loads have no retries. */
class LoadParentsIT extends PostgresLoadScenario {
  private static final String WAIT = "foreign.key.wait.ms";
  private static final String NO_RETRIES = "--retries=0";
  private static final String CHILDREN = "id,parent,name\n1,,a\n2,9,b\n3,1,c\n";

  @BeforeEach
  void create() {
    store.execute("CREATE TABLE t (id bigint PRIMARY KEY, parent bigint REFERENCES t, name text)");
    settings.put(WAIT, "4000");
  }

  @Test
  void aLaterFileGoesAheadWithTheParent() {
    settings.put(WAIT, "60000");
    settings.put("commit.rows", "1");
    settings.put("block.rows", "1");
    String output =
        load(NO_RETRIES, file("a.csv", CHILDREN), file("b.csv", "id,parent,name\n9,,p\n"))
            .succeeded();

    assertThat(output).containsOnlyOnce("waits for its parent").doesNotContain("Resuming from");
    assertThat(ids()).containsExactly(1L, 9L, 2L, 3L);
  }

  @Test
  void filesOfUpsertsKeepTheirOrderWhileAnotherWriterAddsTheParent() {
    settings.put(WAIT, "60000");
    settings.put("insert.mode", "upsert");
    CompletableFuture<Run> run =
        loadInBackground(
            NO_RETRIES, file("a.csv", CHILDREN), file("b.csv", "id,parent,name\n3,1,later\n"));
    Await.until("the first row is committed", () -> count() > 0);
    store.execute("INSERT INTO t VALUES (9, NULL, 'p')");
    run.join().succeeded();

    assertThat(store.values("SELECT name FROM t ORDER BY id"))
        .containsExactly("a", "b", "later", "p");
  }

  @Test
  void anOrphanIsRejectedOnceWhenTheWaitIsOver() throws IOException {
    settings.put(WAIT, "400");
    Path rejects = folder.resolve("bad.csv");
    load(NO_RETRIES, "--rejects", rejects, file("a.csv", CHILDREN)).endedWith(3);

    assertThat(ids()).containsExactlyInAnyOrder(1L, 3L);
    assertThat(Files.readAllLines(rejects)).containsOnlyOnce("2,9,b");
  }

  @Test
  void aPipeCannotBeReadAgain() {
    assertThat(loadFromStandardInput(CHILDREN, NO_RETRIES).failed())
        .contains("not possible from a pipe", "through the row at line 2")
        .doesNotContain("at least through");
    assertThat(ids()).containsExactly(1L);
  }
}
