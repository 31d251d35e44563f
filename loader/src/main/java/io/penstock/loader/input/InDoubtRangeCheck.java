package io.penstock.loader.input;

import io.penstock.engine.job.Message;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.offset.InDoubtOffsetRange;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lets an offset range in doubt be sent again only if it has the records that it had. The store
 * would take other rows for a repeat, and drop them.
 */
final class InDoubtRangeCheck implements Input.Outlet {
  private final String name;
  private final Input.Outlet outlet;
  private final UnaryOperator<String> content;
  private @Nullable InDoubtOffsetRange open;

  /** {@code content} gives the part of a fingerprint that must be the same. */
  InDoubtRangeCheck(String name, Input.Turn turn, UnaryOperator<String> content) {
    this.name = name;
    this.outlet = turn.outlet();
    this.content = content;
    open =
        turn.claim().unfinished().stream()
            .filter(inDoubtRange -> inDoubtRange.fingerprint() != null)
            .findAny()
            .orElse(null);
  }

  @Override
  public void take(List<Message> records) throws IOException {
    for (int i = 0; open != null && i < records.size(); i++) {
      Message record = records.get(i);
      if (record.offset() >= open.end() - 1) {
        if (!content
            .apply(record.fingerprint())
            .equals(content.apply(Objects.requireNonNull(open.fingerprint())))) {
          throw changed();
        }
        open = null;
      }
    }
    outlet.take(records);
  }

  /** Notes that the input has ended. */
  void finish() {
    if (open != null) {
      throw changed();
    }
  }

  private FatalException changed() {
    return new FatalException(
        "An earlier run ended during an insert of rows from "
            + name
            + ", and those are no longer the same. Restore them, or give --restart with --truncate.");
  }
}
