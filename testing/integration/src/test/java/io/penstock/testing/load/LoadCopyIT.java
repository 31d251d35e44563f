package io.penstock.testing.load;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.mariadb.MariaDbFixture;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** The text that PostgreSQL and MariaDB themselves write. */
class LoadCopyIT extends PostgresLoadScenario {
  private static final List<String> TEXTS =
      List.of(
          "C:\\tmp",
          "",
          "\\N",
          "\\.",
          "a\tb\nc\r\nd\r",
          "\b\f\u000B\u001A",
          " \"Zoë\", 😀 ",
          "# note",
          "ends in \\");
  private static final List<String> BYTES = List.of("61626364", "", "000a0d095cff", "5c4e");

  @BeforeEach
  void create() {
    store.execute("CREATE TABLE t (id int, data bytea, note text)", "CREATE TABLE source (LIKE t)");
  }

  @Test
  void loadsWhatPostgresWrites() throws Exception {
    try (Connection server = store.database().connect()) {
      fill(server, "source");
      Path plain = copyOut(server, "plain.tsv", "");
      assertThat(load(plain).failed()).contains("\\N", "--format copy");
      assertThat(count()).isZero();
      assertLoadsTheSource("--format=copy", plain);
      assertLoadsTheSource(
          "--format=copy",
          "--delimiter=|",
          "--null=NULL",
          copyOut(server, "options.txt", "(HEADER, DELIMITER '|', NULL 'NULL')"));
      assertLoadsTheSource(
          "--format=copy",
          file("windows.txt", (Files.readString(plain) + "\\.\n").replace("\n", "\r\n")));
      try (Statement statement = server.createStatement()) {
        statement.execute("SET bytea_output = escape");
      }
      Path escaped = copyOut(server, "escaped.txt", "");
      assertThat(load("--format=copy", "--dry-run", escaped).failed())
          .contains("--dialect postgresql");
      assertLoadsTheSource("--format=copy", "--dialect=postgresql", escaped);
    }
  }

  @Test
  void loadsWhatMariaDbWrites() throws Exception {
    try (MariaDbFixture maria = new MariaDbFixture();
        Connection server = maria.database().connect("");
        Connection expected = store.database().connect()) {
      maria.execute("CREATE TABLE source (id int, data blob, note text CHARACTER SET utf8mb4)");
      fill(server, "source");
      fill(expected, "source");
      // The server may run as another user, who must be able to write there.
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
      Path file = folder.resolve("out.txt");
      maria.execute("SELECT * FROM source INTO OUTFILE '" + file + "'");
      assertLoadsTheSource("--format=copy", file);
      assertLoadsTheSource("--format=copy", "--dialect=mysql", "--again", file);
    }
  }

  @Test
  void escapesWithNoNullAreNotLoadedAsTheyStand() {
    Path file = file("paths.tsv", "id\tnote\n1\tC:\\\\tmp\n");
    assertThat(load(file).failed()).contains("line 2", "--format copy", "--format tsv");
    load("--format=tsv", file).succeeded();
    load(file("share.tsv", "id\tnote\n2\t\\\\host\\share\n")).succeeded();
    assertThat(store.rows("t", "note")).containsExactly(row("C:\\\\tmp"), row("\\\\host\\share"));
  }

  @Test
  void keepsARejectedRowWithItsEscapesAndLoadsNothingAfterTheEnd() throws IOException {
    Path rejects = folder.resolve("bad.txt");
    load(
            "--format=copy",
            "--rejects",
            rejects,
            file("a.txt", "one\t\\N\ta\\\nb\n2\t\\N\t\n\\.\n\n3\t\\N\tc\n"))
        .endedWith(3);
    assertThat(Files.readString(rejects)).contains("Line 1 of", "Line 6 of", "ends the data");
    load("--format=copy", file("bad.txt", Files.readString(rejects).replace("\none\t", "\n1\t")))
        .succeeded();
    assertThat(store.rows("t", "id", "note"))
        .containsExactly(row(2, ""), row(1, "a\nb"), row(3, "c"));
  }

  @Test
  void createsATableOnceItsColumnsHaveNames() {
    store.dropTable("t");
    Path file = file("new.txt", "1\t2024-03-01\t01234\n\\N\t\t\\N\n");
    assertThat(load("--create", "--format=copy", file).failed()).contains("--columns");
    load("--create", "--format=copy", "--columns=id,day,zip", file).succeeded();
    assertThat(columnTypes()).containsExactly("id bigint", "day date", "zip text");
  }

  private void assertLoadsTheSource(Object... arguments) {
    store.emptyTable("t");
    load(arguments).succeeded();
    assertThat(store.rows("t")).hasSize(TEXTS.size() + 1).isEqualTo(store.rows("source"));
  }

  private Path copyOut(Connection server, String name, String options) throws Exception {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    server
        .unwrap(PGConnection.class)
        .getCopyAPI()
        .copyOut("COPY source TO STDOUT " + options, text);
    return file(name, text.toByteArray());
  }

  private static void fill(Connection server, String table) throws SQLException {
    try (PreparedStatement insert =
        server.prepareStatement("INSERT INTO " + table + " VALUES (?, ?, ?)")) {
      for (int id = 0; id <= TEXTS.size(); id++) {
        insert.setInt(1, id);
        insert.setBytes(2, id < BYTES.size() ? HexFormat.of().parseHex(BYTES.get(id)) : null);
        insert.setString(3, id < TEXTS.size() ? TEXTS.get(id) : null);
        insert.execute();
      }
    }
  }
}
