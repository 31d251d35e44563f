package io.penstock.engine.pipeline;

import io.penstock.engine.bind.ColumnSurvey;
import io.penstock.engine.bind.TableNeed;
import io.penstock.engine.bind.Target;
import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.Message;
import io.penstock.engine.record.RouteReader;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.metrics.Warning;
import io.penstock.spi.row.LargeTrees;
import io.penstock.spi.row.Row;
import io.penstock.spi.store.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads messages as a parser would, but only to see which columns one table needs for them. */
final class ColumnSurveyor implements RouteReader.Tables {
  private final Catalog catalog;
  private final Target surveyed;
  private final ColumnSurvey survey;

  private ColumnSurveyor(Catalog catalog, Target surveyed) {
    this.catalog = catalog;
    this.surveyed = surveyed;
    this.survey = new ColumnSurvey(surveyed);
  }

  static ColumnSurvey survey(LoadJob job, Catalog catalog, Target target, List<Message> messages) {
    ColumnSurveyor surveyor = new ColumnSurveyor(catalog, target);
    Map<String, RouteReader> readers = new HashMap<>();
    try (LargeTrees trees = new LargeTrees(() -> readers.values().forEach(RouteReader::release))) {
      trees.watch();
      for (Message message : messages) {
        RouteReader reader =
            readers.computeIfAbsent(
                message.route(), r -> new RouteReader(r, job.reading, surveyor));
        try {
          job.sizes.requireWithinLimit(message.valueBytes());
          // What another table needs is seen to when the message's block is parsed.
          if (reader.startRun() == null) {
            reader.read(message);
          }
        } catch (BadRowException | FatalException ofNoUseHere) {
          // It is rejected, or stops the load, when its block is parsed.
        }
        trees.endMessage();
      }
    }
    return surveyor.survey;
  }

  @Override
  public @Nullable Target targetOf(TableName table) {
    return catalog.find(table);
  }

  /** Only deletes ask, and they need no columns. */
  @Override
  public boolean isAbsent(TableName table) {
    return true;
  }

  @Override
  public @Nullable TableNeed write(Target target, Row row) {
    if (target == surveyed) {
      survey.observe(row);
    }
    return null;
  }

  @Override
  public void warn(Warning warning) {}
}
