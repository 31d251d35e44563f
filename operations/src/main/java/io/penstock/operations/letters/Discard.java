package io.penstock.operations.letters;

import io.penstock.operations.Report;
import io.penstock.operations.sink.Sink;
import io.penstock.spi.failure.FatalException;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Settles dead letters without loading them, by a marked copy at the end of their topic. */
public final class Discard {
  private final Sink sink;
  private final PendingLetters letters;

  public Discard(Sink sink) {
    this.sink = sink;
    letters = PendingLetters.peek(sink);
  }

  /**
   * Discards the letters of records such as {@code orders-2@8812}, or none if one is not listed.
   */
  public Report named(Set<String> records) {
    Set<String> unlisted = new TreeSet<>(records);
    letters.origins().forEach(origin -> unlisted.remove(origin.toString()));
    if (!unlisted.isEmpty()) {
      throw new FatalException(
          "No dead letter is listed for %s, so none was discarded. Name each record as TOPIC-PARTITION@OFFSET."
              .formatted(String.join(", ", unlisted)));
    }
    return discard(origin -> records.contains(origin.toString()));
  }

  public Report all() {
    return discard(origin -> true);
  }

  private Report discard(Predicate<Letter.Origin> isChosen) {
    ReasonGroups groups = new ReasonGroups();
    try (Copies copies = new Copies(sink)) {
      letters.forEach(
          (origin, letter) -> {
            if (isChosen.test(origin)) {
              var unused = copies.add(letter.discardedCopy());
              groups.add(letter.reason(), origin.toString());
            }
          });
      copies.await();
    }
    Report report = new Report();
    groups.addTo(report, "discarded");
    report.note(
        "Dead letters that were discarded: %,d. Still listed: %,d.",
        groups.count(), letters.origins().size() - groups.count());
    return report;
  }
}
