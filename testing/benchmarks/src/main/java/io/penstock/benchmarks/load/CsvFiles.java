package io.penstock.benchmarks.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.benchmarks.InputFolder;
import io.penstock.cli.demo.Event;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The events as one CSV file, and again as two. Each has a header. */
record CsvFiles(InputFolder folder, int rows) {
  private static final String HEADER =
      "id,user_id,created_at,kind,country,page,campaign,amount,quantity,score,mobile,session_id\n";

  Path whole() {
    return file(0, rows);
  }

  List<Path> halves() {
    return List.of(file(0, rows / 2), file(rows / 2, rows));
  }

  private Path file(int from, int to) {
    return folder.written(
        "events-" + from + "-" + to + ".csv",
        out -> {
          out.write(HEADER.getBytes(UTF_8));
          for (int id = from; id < to; id++) {
            out.write(lineOf(Event.withId(id)).getBytes(UTF_8));
          }
        });
  }

  /** No text of an event needs quotes. */
  private static String lineOf(Event event) {
    String time = event.createdAt().toString().replace('T', ' ').replace("Z", "");
    return (event.id()
            + ","
            + event.userId()
            + ","
            + time
            + ","
            + event.kind()
            + ","
            + event.country()
            + ","
            + event.page()
            + ",")
        + (Objects.requireNonNullElse(event.campaign(), "")
            + ","
            + event.amount()
            + ","
            + event.quantity()
            + ","
            + event.score()
            + ","
            + event.mobile()
            + ","
            + event.sessionId()
            + "\n");
  }
}
