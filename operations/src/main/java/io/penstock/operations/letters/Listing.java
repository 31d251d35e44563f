package io.penstock.operations.letters;

import io.penstock.operations.Report;
import io.penstock.operations.sink.Sink;

/** Lists the dead letters that are still to be replayed. */
public final class Listing {
  private Listing() {}

  public static Report run(Sink sink) {
    PendingLetters letters = PendingLetters.peek(sink);
    ReasonGroups groups = new ReasonGroups();
    letters.forEach((origin, letter) -> groups.add(letter.reason(), origin.toString()));
    Report report = new Report();
    groups.addTo(report, "dead_letters");
    report.note("Dead letters to replay: %,d.", groups.count());
    report.needsAttentionIf(groups.count() > 0);
    letters.noteLeftOut(report);
    return report;
  }
}
