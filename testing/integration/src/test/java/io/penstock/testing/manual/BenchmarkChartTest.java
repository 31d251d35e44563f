package io.penstock.testing.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** Draws the chart from the page's own table, and holds the checked-in copy to it. */
class BenchmarkChartTest {
  private static final String SECTION = "Insert into PostgreSQL";
  private static final int TOP = 44;
  private static final int ROW_HEIGHT = 28;
  private static final int LEFT = 230;
  private static final int LONGEST_BAR = 400;

  private record Bar(String label, long rate) {
    String colour() {
      return label.startsWith("Penstock")
          ? "#1f6feb"
          : label.startsWith("Limit") ? "#d0d7de" : "#6e7781";
    }
  }

  @Test
  void theChartShowsTheTable() throws IOException {
    Path chart = Page.ROOT.resolve("docs/benchmarks.svg");
    String drawn = draw(bars());
    if (Boolean.getBoolean("docs.update")) {
      Files.writeString(chart, drawn);
    }
    assertThat(Files.readString(chart)).as("run mvn test -Ddocs.update").isEqualTo(drawn);
  }

  private static List<Bar> bars() {
    String page = Page.read("docs/benchmarks.md");
    String table = Page.find("(?s)## " + SECTION + "\n.*?\\|---.*?\n(.*?)\n\n", page).get(0);
    return table
        .lines()
        .map(line -> line.split("\\|", -1))
        .map(
            cells ->
                new Bar(
                    cells[1].strip().replace("`", ""),
                    Long.parseLong(cells[2].strip().split(" ", -1)[0].replace(",", ""))))
        .toList();
  }

  private static String draw(List<Bar> bars) {
    long most = bars.stream().mapToLong(Bar::rate).max().orElseThrow();
    StringBuilder svg = new StringBuilder();
    svg.append(
        String.format(
            Locale.ROOT,
            """
        <svg xmlns="http://www.w3.org/2000/svg" width="720" height="%d" font-family="sans-serif" font-size="13">
        <rect width="100%%" height="100%%" fill="white"/>
        <text x="12" y="26" font-size="15" font-weight="bold">%s, rows a second</text>
        """,
            TOP + ROW_HEIGHT * bars.size() + 8,
            SECTION));
    for (int row = 0; row < bars.size(); row++) {
      Bar bar = bars.get(row);
      int y = TOP + ROW_HEIGHT * row;
      long length = LONGEST_BAR * bar.rate / most;
      svg.append(
          String.format(
              Locale.ROOT,
              """
          <text x="%d" y="%d" text-anchor="end">%s</text>
          <rect x="%d" y="%d" width="%d" height="20" fill="%s"/>
          <text x="%d" y="%d">%,d</text>
          """,
              LEFT - 8,
              y + 15,
              bar.label,
              LEFT,
              y,
              length,
              bar.colour(),
              LEFT + length + 6,
              y + 15,
              bar.rate));
    }
    return svg + "</svg>\n";
  }
}
