package io.penstock.loader.run;

import io.penstock.engine.bind.WriteRules;
import io.penstock.engine.history.History;
import io.penstock.engine.job.LoadJob;
import io.penstock.loader.heading.ColumnNames;
import io.penstock.loader.input.FileInput;
import io.penstock.loader.input.Input;
import io.penstock.loader.input.LoadContext;
import io.penstock.loader.input.LoadRecord;
import io.penstock.loader.input.RecordLayouts;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.metrics.TaskId;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.StoreProvider;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** One run of a load: it prepares the table and the positions, and has the inputs transferred. */
public final class Load {

  private static final Duration HISTORY_WAIT = Duration.ofSeconds(30);

  private final LoadPlan plan;
  private final LoadListener watcher;
  private final AtomicBoolean stopping = new AtomicBoolean();

  public Load(LoadPlan plan, LoadListener watcher) {
    this.plan = plan;
    this.watcher = watcher;
  }

  /** Makes {@link #run} commit what it has read and return. Any thread may call it. */
  public void stop() {
    stopping.set(true);
  }

  /** Runs the load. It throws only what goes wrong before any row is read. */
  public Outcome run() throws InterruptedException {
    Settings given = new Settings(LoadPlan.definition(), plan.settings());
    Settings written = StateName.asWritten(given);
    LoadJob job = LoadJob.readingOnce(written, RecordLayouts::new);
    try (Connections connections = new Connections(job.storeContext(), plan.flags().isDryRun())) {
      TableName name = Objects.requireNonNull(job.router().fixedTableOf(LoadRecord.ROUTE));
      Table table = describe(connections, name);
      if (table == null && !given.getBoolean(LoadPlan.CREATE)) {
        job.tableRules().rulesOf(name).fields().requireCreates(name);
      }
      Settings state =
          job.storeSettings().exactlyOnce() && !given.isGiven(StoreSettings.OFFSETS_NAME)
              ? connections.call(store -> StateName.resolve(written, store, name))
              : written;
      connections.use(state);
      LoadProgress progress = new LoadProgress(plan, connections, state, watcher::note);
      progress.open();
      // Another shard may have made it since, and its positions must then not count as stale.
      table = table == null ? describe(connections, name) : table;
      return load(
          LoadJob.readingOnce(state, RecordLayouts::new), connections, progress, name, table);
    }
  }

  private Outcome load(
      LoadJob job,
      Connections connections,
      LoadProgress progress,
      TableName name,
      @Nullable Table table)
      throws InterruptedException {
    ColumnNames columns = table == null ? ColumnNames.NONE : new ColumnNames(table.columns());
    List<Input> inputs = nameLonePipe(plan.origin().inputs(progress), columns);
    boolean infers =
        table == null
            || (job.settings().getBoolean(LoadPlan.CREATE)
                && table.columns().stream().anyMatch(Column::inferred));
    LoadJob loading =
        infers
            ? LoadJob.readingOnce(
                NewTable.evolving(table == null ? withSourceKey(job.settings()) : job.settings()),
                RecordLayouts::new)
            : job;
    if (table == null) {
      NewTable created = NewTable.infer(loading, name, inputs);
      watcher.note(created.announcement());
      loading.tableRules().rulesOf(name).inferredTypes().sampled().putAll(created.types());
      columns = created.columns();
    } else if (plan.flags().truncates()) {
      // A wrong header or format should show before the table is emptied.
      Sample.read(
          inputs.stream().filter(input -> !input.isPipe()).toList(), columns, 1, record -> {});
    }
    LoadContext context = new LoadContext(columns, watcher::note);
    return transfer(loading, connections, progress, inputs, name, table, context);
  }

  /**
   * A new table gets the primary key of the one that it is copied from, unless the user has chosen
   * its key or columns.
   */
  private Settings withSourceKey(Settings settings) {
    List<String> key = plan.origin().primaryKey();
    boolean isChosen =
        Stream.of(WriteRules.PK_MODE, WriteRules.PK_FIELDS, "fields.whitelist")
            .anyMatch(settings::isGiven);
    return key.isEmpty() || isChosen || StoreProvider.of(settings).capabilities().onlyAppends()
        ? settings
        : settings.with(
            Map.of(
                WriteRules.PK_MODE, "record_value", WriteRules.PK_FIELDS, String.join(",", key)));
  }

  private Outcome transfer(
      LoadJob job,
      Connections connections,
      LoadProgress progress,
      List<Input> inputs,
      TableName name,
      @Nullable Table table,
      LoadContext context)
      throws InterruptedException {
    try (LoadLoop transfer =
        new LoadLoop(plan, job, connections, context, watcher, stopping::get)) {
      List<Input> left = progress.begin(inputs, name, table != null);
      History history =
          History.of(
              job.settings(),
              job.metrics(),
              new TaskId(job.storeSettings().offsetsName(), plan.share().number() - 1));
      Outcome.Status status = Outcome.Status.FAILED;
      RuntimeException failure = null;
      try {
        status =
            transfer.run(left, !progress.resumes()) ? Outcome.Status.DONE : Outcome.Status.STOPPED;
        if (status == Outcome.Status.DONE) {
          progress.end();
        }
      } catch (FatalException | OutageException | KafkaException e) {
        status = Outcome.Status.FAILED;
        failure = e;
      } finally {
        history.end(History.Outcome.valueOf(status.name()), HISTORY_WAIT);
      }
      if (table != null
          && (status == Outcome.Status.DONE || job.metrics().read().counts().rows() > 0)) {
        new Sequences(job, connections, table, watcher::note).advance(inputs);
      }
      return new Outcome(
          status,
          job.metrics().read(),
          context.readBytes().sum(),
          context.plainBytes().sum(),
          inputs.size(),
          progress.skipped(),
          failure,
          status == Outcome.Status.DONE ? List.of() : transfer.standing(left));
    }
  }

  private static @Nullable Table describe(Connections connections, TableName name) {
    return connections.call(store -> Optional.ofNullable(store.describe(name))).orElse(null);
  }

  /** Standard input is another source in each run, and several may be loading one table. */
  private static List<Input> nameLonePipe(List<Input> inputs, ColumnNames columns) {
    if (inputs.size() != 1 || !(inputs.get(0) instanceof FileInput input) || !input.isPipe()) {
      return inputs;
    }
    StringBuilder first = new StringBuilder();
    Sample.read(inputs, columns, 1, record -> first.append(record.fingerprint()));
    return List.of(input.startingWith(first.toString()));
  }
}
