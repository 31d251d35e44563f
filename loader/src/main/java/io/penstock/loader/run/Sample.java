package io.penstock.loader.run;

import io.penstock.loader.heading.ColumnNames;
import io.penstock.loader.input.FileInput;
import io.penstock.loader.input.Input;
import io.penstock.loader.input.LoadContext;
import io.penstock.loader.input.LoadRecord;
import io.penstock.spi.offset.Claim;
import io.penstock.storage.source.Pipe;
import io.penstock.storage.source.Unreadable;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The first records of some inputs, read before the load. */
final class Sample {
  private static final long MOST_BYTES = 32 << 20;
  private static final int MOST_INPUTS = 16;

  private Sample() {}

  /** Shows about so many records, end marks included. A pipe gives them again afterwards. */
  static void read(
      List<Input> inputs, ColumnNames table, int records, Consumer<LoadRecord> observer) {
    List<Input> chosen = inputs.subList(0, Math.min(inputs.size(), MOST_INPUTS));
    for (Input input : chosen) {
      Pipe pipe = input.pipe();
      if (pipe != null) {
        pipe.rehearse(true);
      }
      try {
        read(
            input instanceof FileInput file ? file.whole() : input,
            table,
            Math.max(1, records / chosen.size()),
            observer);
      } catch (IOException e) {
        throw Unreadable.of(input.name(), e);
      } finally {
        if (pipe != null) {
          pipe.rehearse(false);
        }
      }
    }
  }

  private static void read(
      Input input, ColumnNames table, int records, Consumer<LoadRecord> observer)
      throws IOException {
    LoadContext context = new LoadContext(table, note -> {});
    AtomicBoolean hasSeenAny = new AtomicBoolean();
    Input.Outlet outlet =
        batch -> {
          batch.forEach(record -> observer.accept((LoadRecord) record));
          hasSeenAny.compareAndSet(false, !batch.isEmpty());
          if (hasSeenAny.get() && context.plainBytes().sum() > MOST_BYTES) {
            throw new Input.Enough();
          }
        };
    input.readFirst(
        records,
        new Input.Turn(new Claim(input.id(), 0, null, Set.of()), 1, true, context, outlet));
  }
}
