package io.penstock.testing.load;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text as people save it gives the rows of a clean file, or a message that names the flag. */
class LoadTextIT extends PostgresLoadScenario {
  private static final String HEADER = "id,full_name,born,total\n";
  private static final String ROWS = "1,\"Zoë, A\",2024-03-01,1234.50\n2,,2024-12-25,-7.25\n";
  private static final String CLEAN = HEADER + ROWS;
  private static final List<List<String>> EXPECTED =
      List.of(row(1, "Zoë, A", "2024-03-01", "1234.50"), row(2, null, "2024-12-25", "-7.25"));

  private int files;

  @BeforeEach
  void createPeople() {
    store.execute("CREATE TABLE t (id int, full_name text, born date, total numeric(8,2))");
  }

  @Test
  void readsAFileAsItWasSavedWithNoFlags() {
    String semicolons = "id;full_name;born;total\n1;Zoë, A;2024-03-01;1234.50\n2;;2024-12-25;-7.25";
    for (String text :
        List.of(
            CLEAN,
            ROWS,
            "\uFEFF" + CLEAN,
            CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r"),
            semicolons,
            semicolons.replace(';', '\t'),
            "sep=|\n" + semicolons.replace(';', '|'),
            " ID ,\"Full Name\",BORN,Total\n" + ROWS,
            "\n\n" + CLEAN.replace("\n", "\n\n,,,\n  \n"),
            "People, by \"age\n\n" + CLEAN,
            "Report,,,\nExported,2024-01-01,,\n,,,\n" + CLEAN,
            CLEAN.replace("\n", ",\n"),
            "id, full_name, born, total\n1, \"Zoë, A\", 2024-03-01, 1234.50\n2, , 2024-12-25, -7.25\n",
            "total,born,id,full_name\n1234.5,1 March 2024,1,\"Zoë, A\"\n-7.25,2024/12/25,2,\n")) {
      assertLoads(text);
    }
  }

  @Test
  void namesTheFlagWhereAFileIsAmbiguous() {
    assertNeeds(
        CLEAN.replace("2024-03-01", "01/03/2024").replace("2024-12-25", "25/12/2024"),
        "--date-style",
        "dmy");
    assertNeeds(
        CLEAN.replace("2024-03-01", "45352").replace("2024-12-25", "45651"),
        "--date-style",
        "spreadsheet");
    assertNeeds(
        "id;full_name;born;total\n1;Zoë, A;2024-03-01;1.234,5\n2;;2024-12-25;-7,25",
        "--number-style",
        "1.234,5");
    assertNeeds(CLEAN.replace("1234.50", "\"1,234.50\""), "--number-style", "1,234.5");
    assertNeeds("no,who,when,sum\n" + ROWS, "--header", "--columns=id,full_name,born,total");
    assertNeeds("0,x,2024-01-01,0,0\n".repeat(40) + CLEAN, "--skip", "40");
    assertNeeds(
        CLEAN.replace("total\n", "total,note\n").replace("0\n", "0,x\n").replace("5\n", "5,y\n"),
        "--unknown-fields",
        "ignore");
    assertNeeds(CLEAN + "Total,,,1227.25\n", "--skip-last", "1");
  }

  @Test
  void doubtsAPointAmongSemicolons() {
    Path file = file("sums.csv", "id;total\n1;1.230\n");
    assertThat(load(file).failed()).contains("\"1.230\" is ambiguous", "--number-style");
    load("--number-style=1.234,5", file).succeeded();
    assertThat(store.rows("t", "total")).containsExactly(row("1230.00"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "UTF-16", "UTF-16LE"})
  void readsAnotherEncodingOnlyWhenTold(String encoding) {
    Path file = file("other.csv", CLEAN.getBytes(Charset.forName(encoding)));
    assertThat(load(file).failed()).contains("--encoding");
    load("--encoding", encoding, file).succeeded();
    assertThat(store.rows("t")).isEqualTo(EXPECTED);
  }

  @Test
  void doesNotGuessWhetherALineOfTextIsAHeader() {
    store.execute("ALTER TABLE t DROP id, DROP born, DROP total, ADD city text");
    Path file = file("text.csv", "who,where\nAnn,Oslo\n");
    assertThat(load(file).failed()).contains("--no-header");
    assertThat(
            load("--columns=city,full_name", file("order.csv", "full_name,city\nAnn,Oslo\n"))
                .failed())
        .contains("--header");
    assertThat(load(file("twice.csv", "full_name,city\nfull_name,city\n")).failed())
        .contains("Line 2", "repeats the header");
    assertThat(count()).isZero();
    load("--no-header", file).succeeded();
    assertThat(count()).isEqualTo(2);
  }

  @Test
  void doesNotTakeAHeaderThatHasAYearInItForARow() {
    store.execute("ALTER TABLE t DROP id, DROP born");
    Path file = file("years.csv", "Full name,2024\nAnn,7\n");

    assertThat(load(file).failed()).contains("line 1", "--no-header");
    load("--header", "--columns=full_name,total", file).succeeded();

    assertThat(store.rows("t")).containsExactly(row("Ann", "7.00"));

    assertThat(load(file("land.csv", "Land,2024\nNorway,7\nPeru,\n")).failed())
        .contains("line 1", "--header");
    load(file("born.csv", "Bob,1984\nEve,2001\n")).succeeded();
    store.execute("ALTER TABLE t ADD more int");
    assertThat(load(file("frame.csv", "0,1,2\nAnn,7,8\n")).failed()).contains("line 1", "--header");
    assertThat(count()).isEqualTo(3);
  }

  @Test
  void followsTheOptionsForOtherDialects() {
    assertLoads(
        "1::'Zoë\\, A'::2024-03-01::1234.50\n2::\\N::2024-12-25::-7.25\n".replace("\\,", ","),
        "--delimiter=::",
        "--quote='",
        "--null=\\N");
    assertLoads(CLEAN.replace("Zoë", "Z\u0007oë"), "--control-characters=strip");
    assertLoads(
        "id full_name born      total  \n  1Zoë, A    2024-03-011234.50\n  2          2024-12-25  -7.25\n",
        "--widths=3,10,10,7");
    assertLoads(
        "\uFEFF{\"ID\":1,\"full_name\":\"Zoë, A\",\"born\":\"2024-03-01\",\"total\":1234.5}\r\n\r\n{\"id\":2,\"born\":\"2024-12-25\",\"total\":-7.25}",
        "--format=jsonl");

    load("--truncate", "--lax", "--keep-blank-rows", file("lax.csv", HEADER + "1,\"a\" b\n,,,\n"))
        .succeeded();
    assertThat(store.rows("t"))
        .containsExactly(row(1, "\"a\" b", null, null), row(null, null, null, null));
  }

  @Test
  void createsATableWhoseTypesAlterNoValue() {
    store.dropTable("t");
    Path file =
        file(
            "new.csv",
            """
        Stock list

        n;zip;price;ratio;ok;day;at;instant;key;mixed;none;
        1;01234;1.50;1e-12;true;2024-03-01;2024-03-01 10:00:00;2024-03-01T10:00:00Z;123e4567-e89b-12d3-a456-426614174000;1;;
        -2;99999;3;0.5;FALSE;1 Mar 2024;2024-03-01;2024-03-01 10:00+01;;n/a;;
        """);
    assertThat(load(file).failed()).contains("--create");
    assertThat(load("--create", "--dry-run", file).succeeded()).contains("checked 2 rows");
    assertThat(store.tables()).isEmpty();
    load("--create", "--key=n", file).succeeded();
    assertThat(columnTypes())
        .containsExactly(
            "n bigint",
            "zip text",
            "price numeric",
            "ratio numeric",
            "ok boolean",
            "day date",
            "at timestamp without time zone",
            "instant timestamp with time zone",
            "key uuid",
            "mixed text",
            "none text");
    assertThat(store.rows("t", "zip", "price"))
        .containsExactly(row("01234", "1.50"), row("99999", "3"));
    assertThat(load("--again", file).failed()).contains("duplicate key");
  }

  @Test
  void createsColumnsForMembersThatComeLate() {
    store.dropTable("t");
    load(
            "--create",
            file(
                "late.jsonl",
                "{\"id\":1,\"code\":\"7\"}\n".repeat(3000) + "{\"id\":2,\"tags\":[\"a\"]}\n"))
        .succeeded();
    assertThat(columnTypes()).containsExactly("id bigint", "code text", "tags text[]");
    assertThat(count()).isEqualTo(3001);
  }

  @Test
  void doesNotMakeColumnsOfARowOrATitle() {
    store.dropTable("t");
    assertThat(load("--create", file("rows.csv", ROWS)).failed()).contains("--columns");
    assertThat(load("--create", file("title.csv", "People\n" + CLEAN)).failed()).contains("--skip");
    assertThat(store.tables()).doesNotContain("t");
  }

  @Test
  void createsNoTableFromFirstLinesOrValuesThatItWouldHaveToGuess() {
    store.dropTable("t");
    Map.of(
            ",name,city\n\nA1,Ann,Oslo\nA2,Bob,Rome\n",
            "--header",
            "Sales report, March\nregion,amount\nNorth,10\n",
            "--skip",
            "name;price\na;12,5\nb;7\n",
            "--number-style",
            "name;qty\na;1.234\n",
            "--number-style",
            "name,day\na,13/03/2024\n",
            "--date-style",
            "name,mass\n,kg\na,1\n",
            "--skip",
            "Name,name\na,b\n",
            "two of its fields")
        .forEach(
            (text, flag) ->
                assertThat(load("--create", file(++files + ".csv", text)).failed())
                    .as(text)
                    .contains(flag));
    assertThat(
            load("--create", "--encoding=windows-1252", file("mark.csv", "\uFEFF" + CLEAN))
                .failed())
        .contains("byte-order mark");
    assertThat(store.tables()).doesNotContain("t");
  }

  @Test
  void anInferredTypeAltersNoValueBeyondTheSampleEither() {
    store.dropTable("t");
    String rest = ",12E3,8944123456789012345678\n";
    Path file =
        file(
            "zips.csv",
            "zip,at,ok,part,card\n"
                + ("12345,2024-03-01 10:00,true" + rest).repeat(21_000)
                + "01234,2024-03-01 10:00,true"
                + rest
                + "1,2024-03-01 10:00+05:00,true"
                + rest
                + "1,2024-03-01 10:00,n"
                + rest);
    String fixed = "--set=auto.evolve=false";
    assertThat(load("--create", fixed, file).failed())
        .contains("zip decimal", "part text", "card text", "column.zip.type=text");
    assertThat(load("--create", fixed, "--max-errors=9", file).endedWith(3)).contains("3 rejected");
  }

  @Test
  void aNewTableIsWidenedForValuesBeyondTheSample() {
    store.dropTable("t");
    Path file =
        file("late.csv", "qty,price,zip\n" + "1,10,12345\n".repeat(21_000) + "2,10.5,01234\n");

    load("--create", file).succeeded();

    assertThat(
            store.values(
                "SELECT concat_ws(' ', qty, price, zip, pg_typeof(qty), count(*)) FROM t GROUP BY qty, price, zip"))
        .containsExactlyInAnyOrder("1 10 12345 bigint 21000", "2 10.5 01234 bigint 1");
  }

  @Test
  void totalsAreNotLoadedAsARow() {
    store.execute("ALTER TABLE t DROP id, DROP born");
    Map.of("\"Total\",3\n", 1, "Total (1 row),3\n", 1, "Total,3\nGenerated by hand,\n", 2)
        .forEach(
            (footer, rows) ->
                assertThat(
                        load(file(++files + ".csv", "Total,\n\nfull_name,total\na,3\n" + footer))
                            .failed())
                    .contains("--skip-last " + rows));
    load(file("firm.csv", "full_name,total\nTotal,1\n" + "b,2\n".repeat(4))).succeeded();
    assertThat(count()).isEqualTo(8);
  }

  private void assertLoads(String text, Object... flags) {
    store.emptyTable("t");
    Run run =
        load(Stream.concat(Stream.of(flags), Stream.of(file(++files + ".csv", text))).toArray());
    assertThat(run.status()).as(text + run.output()).isZero();
    assertThat(store.rows("t")).as(text).isEqualTo(EXPECTED);
  }

  private void assertNeeds(String text, String flag, String value) {
    assertThat(load(file(++files + ".csv", text)).failed()).as(text).contains(flag);
    assertLoads(text, flag, value);
  }
}
