package io.penstock.engine.pipeline;

import io.penstock.engine.bind.ColumnsNeededException;
import io.penstock.engine.bind.Target;
import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.Message;
import io.penstock.engine.job.PipelineSettings;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.store.Store;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses messages between spans, and describes, creates or alters tables as they need. A message is
 * rejected if it needs columns that its table cannot have.
 */
final class TableProvider {
  private final LoadJob job;
  private final Store store;
  private final Catalog catalog;
  private final Batch batch;
  private final BlockParser parser;

  /** The span's messages whose columns were refused. */
  private final IdentityHashMap<Message, BadRowException> refused = new IdentityHashMap<>();

  TableProvider(LoadJob job, Store store, Catalog catalog, Batch batch, BlockParser parser) {
    this.job = job;
    this.store = store;
    this.catalog = catalog;
    this.batch = batch;
    this.parser = parser;
  }

  void startSpan() {
    refused.clear();
  }

  ParsedBlock parse(List<Message> messages) throws InterruptedException {
    while (true) {
      try {
        return parser.parse(messages, refused);
      } catch (ColumnsNeededException e) {
        provide(e, messages.stream().filter(message -> !refused.containsKey(message)).toList());
      } catch (FatalException e) {
        // What came before stays loaded; and a schema may fit a table that was altered by hand.
        batch.commit();
        if (!catalog.refreshAll(store)) {
          throw e;
        }
      }
    }
  }

  private void provide(ColumnsNeededException need, List<Message> messages)
      throws InterruptedException {
    BadRowException refusal = tryToProvide(need, messages);
    if (refusal == null) {
      return;
    }
    if (messages.size() == 1) {
      refused.put(messages.get(0), refusal);
      return;
    }
    // Without those that are too wide by themselves, the others can still shape the table together.
    List<Message> tooWide =
        messages.stream().filter(one -> exceedsLimit(need, List.of(one))).toList();
    tooWide.forEach(message -> refused.put(message, tooManyColumns()));
    if (tooWide.isEmpty()) {
      parse(messages.subList(0, messages.size() / 2));
      parse(messages.subList(messages.size() / 2, messages.size()));
    }
  }

  /** Returns why the table cannot have the columns that the messages need, or null. */
  private @Nullable BadRowException tryToProvide(
      ColumnsNeededException need, List<Message> messages) throws InterruptedException {
    if (exceedsLimit(need, messages)) {
      return catalog.refresh(store, need.table()) ? null : tooManyColumns();
    }
    if (!batch.leavesFree(need.table())) {
      batch.commit();
    }
    try {
      catalog.provide(store, need, messages);
      return null;
    } catch (FatalException e) {
      // What came before stays loaded.
      batch.commit();
      if (!e.blamesColumns()) {
        throw e;
      }
      return new BadRowException(
          Reason.of("the table cannot have columns for its new fields. %s", e.explanation()));
    }
  }

  private boolean exceedsLimit(ColumnsNeededException need, List<Message> messages) {
    if (need.widening() != null || !catalog.knows(need.table())) {
      return false;
    }
    Target target = catalog.known(need.table());
    int added = ColumnSurveyor.survey(job, catalog, target, messages).missingColumns().size();
    return added > 0 && target.columns().size() + added > job.sizes.maxColumns();
  }

  private BadRowException tooManyColumns() {
    return new BadRowException(
        Reason.plain(
            "its new fields would give the table more than %s columns; send fewer fields, or raise %s"
                .formatted(job.sizes.maxColumns(), PipelineSettings.MAX_COLUMNS)));
  }
}
