package io.penstock.loader.tune;

import io.penstock.engine.job.Message;
import io.penstock.loader.input.Input;
import io.penstock.loader.input.Shard;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** The first records of an input, or those of them that fall to one share. */
record SampledInput(Input whole, long records, Shard share) implements Input {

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
  public boolean isFinished(SourcePosition stored) {
    return whole.isFinished(stored);
  }

  @Override
  public String describe(SourcePosition stored) {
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
    return share.equals(Shard.ALL)
        ? batch
        : IntStream.range(0, batch.size())
            .filter(i -> share.takesRecord(first + i, 0))
            .mapToObj(batch::get)
            .toList();
  }
}
