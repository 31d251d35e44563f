package io.penstock.cli.load.tune;

import io.penstock.cli.load.input.Input;
import io.penstock.cli.load.input.Share;
import io.penstock.core.pipeline.Message;
import io.penstock.core.store.Position;
import io.penstock.core.store.SourceId;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** The first records of an input, or those of them that fall to one share. */
record SampledInput(Input whole, long records, Share share) implements Input {

  @Override
  public SourceId id() {
    return whole.id();
  }

  @Override
  public String name() {
    return whole.name();
  }

  @Override
  public Pace pace() {
    return whole.pace();
  }

  @Override
  public boolean isFinished(Position stored) {
    return whole.isFinished(stored);
  }

  @Override
  public String describe(Position stored) {
    return whole.describe(stored);
  }

  @Override
  public void read(Turn turn) throws IOException {
    AtomicLong seen = new AtomicLong();
    whole.readFirst(
        records,
        turn.into(batch -> turn.outlet().take(shareOf(batch, seen.getAndAdd(batch.size())))));
  }

  private List<Message> shareOf(List<Message> batch, long first) {
    return share.equals(Share.ALL)
        ? batch
        : IntStream.range(0, batch.size())
            .filter(i -> share.takesRecord(first + i, 0))
            .mapToObj(batch::get)
            .toList();
  }
}
