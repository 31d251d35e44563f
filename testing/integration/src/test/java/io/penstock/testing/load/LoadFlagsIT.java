package io.penstock.testing.load;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Nulls, comments, and the message that names the flags for them. */
class LoadFlagsIT extends PostgresLoadScenario {
  private static final String HEADER = "id,full_name,born,total\n";

  private int files;

  @BeforeEach
  void createPeople() {
    store.execute("CREATE TABLE t (id int, full_name text, born date, total numeric(8,2))");
  }

  @Test
  void takesAnEmptyOrMarkedFieldForNullUnlessItsColumnIsText() {
    load(file("quoted.csv", "\"id\",\"full_name\",\"born\",\"total\"\n\"1\",\"\",\"\",\"\"\n"))
        .succeeded();
    load("--null=NA", "--null=n/a", file("marked.csv", HEADER + "2,NA,,n/a\n3,\"NA\",\"NA\",\n"))
        .succeeded();
    assertThat(store.rows("t"))
        .containsExactly(
            row(1, "", null, null), row(2, null, null, null), row(3, "NA", null, null));
  }

  @Test
  void aNullMarkerMayHoldACommaOrEndInABackslash() {
    store.execute("CREATE TABLE n (id int, reading numeric)");
    table = "n";
    Path file = file("a.csv", "id;reading\n1;-999,0\n2;0\n3;-999\n4;\\\n");
    load(file, "--delimiter=;", "--null=\\", "--null=-999,0").succeeded();
    assertThat(store.rows("n"))
        .containsExactly(row(1, null), row(2, 0), row(3, -999), row(4, null));
  }

  @Test
  void theNullOfCopyIsTextWhereItIsOnlyPartOfAField() {
    store.execute("CREATE TABLE n (id int, path text)");
    table = "n";
    load(file("a.csv", "id,path\n1,\"x,\\N,y\"\n2,dir;\\N;b\n")).succeeded();
    assertThat(store.values("SELECT path FROM n")).containsExactly("x,\\N,y", "dir;\\N;b");
  }

  @Test
  void skipsCommentsOnlyWhenTold() {
    store.execute("ALTER TABLE t DROP id, DROP born, DROP total, ADD city text");
    String rows = "full_name,city\nAnn,Oslo\n%s\n\"# Bob\",Rome\n";
    for (String text :
        List.of(
            "# note, \"one\n#two\n" + rows.formatted("#swapped, by Jo"),
            rows.formatted("# swapped, by Jo"))) {
      store.emptyTable("t");
      Path file = file(++files + ".csv", text);
      assertThat(load(file).failed()).contains("--comment '#'");
      load("--comment=#", file).succeeded();
      assertThat(store.rows("t")).containsExactly(row("Ann", "Oslo"), row("# Bob", "Rome"));
    }
    load(file("tags.csv", rows.formatted("#1,Paris"))).succeeded();
    load("--comment=", file("kept.csv", rows.formatted("# 2,Lima"))).succeeded();
    assertThat(store.values("SELECT full_name FROM t")).contains("#1", "# 2");
  }

  @Test
  void oneMessageNamesEveryFlagThatAFileNeeds() {
    String text =
        "id;full_name;born;total\n1;Zoë, A;01.03.2024;1.234,5\n# checked\n2;NA;25.12.2024;-7,25\n";
    String withNote = text.replace("total\n", "total;note\n").replace("5\n", "5;x\n");
    assertThat(load(file("all.csv", withNote + "3;;NA;;\n")).failed())
        .contains(
            "\"note\"",
            "--unknown-fields ignore",
            "--date-style dmy (",
            "--number-style 1.234,5 (",
            "--comment '#'",
            "--null 'NA' --null ''");
    assertThat(load(file("rows.csv", text)).failed())
        .contains("Line 2", "--date-style dmy (", "--number-style 1.234,5 (", "--comment '#'");
    assertThat(load(file("open.csv", HEADER + "1,a,01/03/2024,\"1,234\"\n")).failed())
        .contains("--date-style dmy or mdy", "--number-style 1.234,5 or 1,234.5");
    assertThat(count()).isZero();
    load(
            "--unknown-fields=ignore",
            "--date-style=dmy",
            "--number-style=1.234,5",
            "--comment=#",
            "--null=NA",
            "--null=",
            folder.resolve("all.csv"))
        .succeeded();
    assertThat(store.rows("t"))
        .containsExactly(
            row(1, "Zoë, A", "2024-03-01", "1234.50"),
            row(2, null, "2024-12-25", "-7.25"),
            row(3, null, null, null));
  }

  @Test
  void aNewTableGetsTheSameAdviceAndTypesDespiteQuotedNulls() {
    store.dropTable("t");
    Path file =
        file("new.csv", "\"n\",\"day\",\"sum\"\n\"1\",\"25.12.2024\",\"7,25\"\n\"\",\"\",\"\"\n");
    assertThat(load("--create", file).failed())
        .contains("--date-style dmy (", "--number-style 1.234,5 (");
    load("--create", "--date-style=dmy", "--number-style=1.234,5", file).succeeded();
    assertThat(columnTypes()).containsExactly("n bigint", "day date", "sum numeric");
    assertThat(store.rows("t"))
        .containsExactly(row(1, "2024-12-25", "7.25"), row(null, null, null));
  }
}
