package io.penstock.exporter;

import io.penstock.exporter.record.BatchQueue;
import io.penstock.exporter.record.Projection;
import io.penstock.exporter.record.RecordBatch;
import io.penstock.exporter.record.RecordEncoder;
import io.penstock.exporter.record.RowEncoder;
import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.export.Scan;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one range into batches, from wherever the last batch that it handed over ended. */
final class RangeReader {
  private final ExportJob job;
  private final RunOptions options;
  private final KeyRange range;
  private final BatchQueue<RecordBatch> out;
  private final RowEncoder.Factory encoders;
  private volatile RangePosition position;

  RangeReader(
      ExportJob job,
      RunOptions options,
      KeyRange range,
      RangePosition position,
      BatchQueue<RecordBatch> out,
      RowEncoder.Factory encoders) {
    this.job = job;
    this.options = options;
    this.range = range;
    this.position = position;
    this.out = out;
    this.encoders = encoders;
  }

  RangePosition position() {
    return position;
  }

  void rewind() {
    position = RangePosition.START;
  }

  /**
   * Reads to the bound. If nobody takes the batches for a while it gives up its transaction
   * instead, by way of {@code disconnect}, and returns false once they are taken again.
   */
  boolean read(Unloader unloader, List<String> upper, Runnable disconnect)
      throws InterruptedException {
    Relation relation = unloader.describe(range.feed().selection());
    Ordering ordering = Ordering.of(job.settings, relation);
    range.plan().requireFits(range.feed(), ordering, job.mode, options.howToReset());
    Projection projection = Projection.of(job, relation, ordering);
    RowEncoder encoder = encoders.open(job, range.feed(), relation, projection);
    List<String> order = range.plan().orderOf(range.number());
    KeyText keyText = new KeyText(projection.slotArray(order));
    // SQLite lets many rows have null in a primary key.
    boolean nullKeys =
        range.plan().holdsNulls(range.number())
            && relation.key().contains(ordering.columns().get(0));
    boolean mayTie = !ordering.unique() || nullKeys;
    boolean newPlaceEndsTie = Ordering.spellingTellsApart(relation, order);

    RowStream rows = unloader.read(relation, scan(projection.read(), order, upper, mayTie));
    Row row = new Row();
    row.ensureSlots(projection.read().size());
    TiedRows ties = new TiedRows(projection.read().size());
    if (position.tied() > 0 && !ties.skip(position, rows, row)) {
      throw cannotResume(order);
    }
    ByteSink place = new ByteSink(64);
    RecordBatch batch = new RecordBatch(range, position);
    // A batch goes only once the next row is known, so that the last record can say it is the last.
    while (rows.next(row)) {
      place.truncate(0);
      keyText.write(row, place);
      if (mayTie) {
        if (ties.moveTo(place) && newPlaceEndsTie) {
          batch.places().closeTie();
        }
        ties.add(row);
      }
      if (batch.size() >= options.batchRows() || batch.weight() >= BatchQueue.BATCH_BYTES) {
        // With no order, reading again might not bring the same rows first.
        if (!handOver(batch, order.isEmpty() ? null : disconnect)) {
          return false;
        }
        batch = new RecordBatch(range, position);
      }
      try {
        encoder.encode(row, batch);
      } catch (BadRowException e) {
        throw cannotEncode(
            e.explanation(),
            order,
            place,
            "Fix the row, or name the column in " + ExportSettings.TEXT_COLUMNS);
      } catch (RecordEncoder.TooLargeException e) {
        throw cannotEncode(
            Reason.plain(String.valueOf(e.getMessage())),
            order,
            place,
            "Raise that limit, skip the row with filter, or leave out its large column"
                + " with fields.whitelist");
      }
      batch.places().add(place, mayTie ? ties.count() : 0, ties.checksum());
    }
    batch.places().closeTie();
    if (!range.plan().follows(range.number())) {
      batch.places().markDone();
    }
    return handOver(batch, null);
  }

  private Scan scan(List<String> columns, List<String> order, List<String> upper, boolean mayTie) {
    SplitPlan plan = range.plan();
    List<String> after = KeyText.parse(position.after());
    if (after.size() > order.size()) {
      throw new FatalException(
          Reason.of(
              "The stored position %s has more values than the order of %s has columns. Fix it, or %s.",
              position.after(), source(), Reason.plain(options.howToReset())));
    }
    Scan.Span span =
        after.isEmpty()
            ? Scan.Span.between(plan.lower(range.number()), upper)
            : new Scan.Span(after, position.tied() > 0, upper);
    List<String> nulls = plan.holdsNulls(range.number()) ? plan.order().subList(0, 1) : List.of();
    return new Scan(columns, order, nulls, span, new Scan.All(mayTie));
  }

  private boolean handOver(RecordBatch batch, @Nullable Runnable whenStalled)
      throws InterruptedException {
    boolean stalled = !out.offer(batch, options.patience());
    if (stalled) {
      if (whenStalled != null) {
        whenStalled.run();
      }
      out.put(batch);
    }
    position = batch.end();
    return !stalled || whenStalled == null;
  }

  private FatalException cannotResume(List<String> order) {
    return new FatalException(
        Reason.of(
            "Cannot resume the export of %s: it has no unique order, and the %s rows"
                + " exported%s no longer come first, unchanged. Continuing could repeat or"
                + " skip rows. To export it all again, %s. A primary key prevents this.",
            source(),
            Reason.plain(Long.toString(position.tied())),
            order.isEmpty() ? Reason.plain("") : Reason.of(" at %s", key(order, position.after())),
            Reason.plain(options.howToReset())));
  }

  private FatalException cannotEncode(
      Reason why, List<String> order, ByteSink place, String remedy) {
    return new FatalException(
        Reason.of(
            "Cannot export %s of %s: %s. %s.",
            order.isEmpty()
                ? Reason.plain("a row")
                : Reason.of("the row %s", key(order, place.text())),
            source(),
            why,
            Reason.plain(remedy)));
  }

  private Reason source() {
    return Reason.plain(range.feed().selection().toString());
  }

  private static Reason key(List<String> columns, String values) {
    return Reason.of("%s = %s", Reason.plain(columns.toString()), values);
  }
}
