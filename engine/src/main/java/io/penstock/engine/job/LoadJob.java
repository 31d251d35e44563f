package io.penstock.engine.job;

import io.penstock.engine.bind.TableRules;
import io.penstock.engine.history.HistorySettings;
import io.penstock.engine.record.ReadRules;
import io.penstock.engine.record.TableRouter;
import io.penstock.spi.compression.CompressionSettings;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.format.Format;
import io.penstock.spi.format.nested.Nesting;
import io.penstock.spi.metrics.LoadMetrics;
import io.penstock.spi.store.KeyOptions;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreContext;
import io.penstock.spi.store.StoreProvider;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** What to load and how: checked settings, and the parts made from them. All threads share it. */
public final class LoadJob {
  private final Settings settings;
  private final StoreProvider storeProvider;

  private final Format messageFormat;
  private final TableRulesLookup tableRules;
  private final ForeignKeyWaits foreignKeyWaits;
  private final boolean ordersInserts;
  private final LoadMetrics metrics = new LoadMetrics(System::nanoTime);
  public final PipelineSettings sizes;
  public final ReadRules reading;
  public final WriteSizeLimit sizeLimit;
  public final RecordRetention retention;

  /** Null if the store encodes the rows, as it does in any real load. */
  public final @Nullable RowObserver observer;

  /**
   * Checks the settings, without touching the network.
   *
   * @throws io.penstock.spi.failure.FatalException naming the setting at fault
   */
  public LoadJob(Settings settings) {
    this(settings, UnaryOperator.identity(), new RecordRetention(), null, true);
  }

  private LoadJob(
      Settings settings,
      UnaryOperator<ReadRules> adaptReading,
      RecordRetention retention,
      @Nullable RowObserver observer,
      boolean ordersInserts) {
    this.settings = settings;
    this.ordersInserts = ordersInserts;
    this.observer = observer;
    storeProvider = StoreProvider.of(settings);
    this.retention = retention;
    sizes = PipelineSettings.from(settings, storeProvider);
    sizeLimit = new WriteSizeLimit(storeSettings().timeout());
    foreignKeyWaits = new ForeignKeyWaits(settings);
    ReadRules asSent = adaptReading.apply(ReadRules.from(settings, storeProvider));
    messageFormat = asSent.valueFormat();
    Nesting nesting = Nesting.from(settings);
    if (asSent.changeEvents().enabled() && !nesting.changesNothing()) {
      throw FatalException.ofSetting(
          nesting.flattens() ? Nesting.FLATTEN : Nesting.ROOT,
          "This setting does not apply to change events. Use column.<name>.source to"
              + " reach a nested field.");
    }
    reading = asSent.withValueFormat(nesting.applyTo(messageFormat));
    tableRules = new TableRulesLookup(settings, storeProvider, reading.changeEvents().enabled());
  }

  /**
   * A job for sources that cannot be read twice, or only at a high cost. Its pipelines keep each
   * message until it is settled, so they never need to read one again.
   *
   * @param format makes the values' format from the one that the settings name
   */
  public static LoadJob readingOnce(Settings settings, UnaryOperator<Format> format) {
    return new LoadJob(
        settings,
        rules -> rules.withValueFormat(format.apply(rules.valueFormat())),
        RecordRetention.never(),
        null,
        false);
  }

  /** A job that reads each message once, and whose rows the observer encodes. */
  public static LoadJob observed(Settings settings, RowObserver observer) {
    return new LoadJob(settings, UnaryOperator.identity(), RecordRetention.never(), observer, true);
  }

  /** Adds every setting of a load, those of the installed formats and stores included. */
  public static void define(ConfigDef definition) {
    StoreSettings.defineConnection(definition);
    TableRouter.define(definition);
    TableRulesLookup.define(definition);
    ForeignKeyWaits.define(definition);
    StoreSettings.defineDelivery(definition);
    ReadRules.define(definition);
    Nesting.define(definition);
    ErrorBudget.define(definition);
    PipelineSettings.define(definition);
    SourceConcurrency.define(definition);
    CompressionSettings.define(definition);
    HistorySettings.define(definition);
    StoreProvider.all().forEach(provider -> provider.define(definition));
  }

  public Settings settings() {
    return settings;
  }

  public StoreSettings storeSettings() {
    return StoreSettings.from(settings);
  }

  /** Reads values as they were sent, with no root and no flattening. */
  public Format messageFormat() {
    return messageFormat;
  }

  /** Reads values into the rows that are loaded. */
  public Format valueFormat() {
    return reading.valueFormat();
  }

  public TableRouter router() {
    return reading.router();
  }

  public TableRulesLookup tableRules() {
    return tableRules;
  }

  public ForeignKeyWaits referenceWaits() {
    return foreignKeyWaits;
  }

  /**
   * Whether an inserted child must come after its parent in the same table. The rows of a file need
   * not, as with the store's own bulk loader.
   */
  public boolean ordersInserts() {
    return ordersInserts;
  }

  public LoadMetrics metrics() {
    return metrics;
  }

  /** Whether a commit before its time would leave small files. */
  public boolean commitsFiles() {
    return storeProvider.capabilities().commitsFiles();
  }

  /** Tells a store the rules of this job's tables. */
  public StoreContext storeContext() {
    return StoreContext.of(settings).withTables(this::settingsOf, this::keyOptionsOf);
  }

  public Store openStore() {
    return storeProvider.open(storeContext());
  }

  private Settings settingsOf(TableName table) {
    return isOwnTable(table) ? settings : tableRules.rulesOf(table).settings();
  }

  private @Nullable KeyOptions keyOptionsOf(TableName table) {
    if (isOwnTable(table)) {
      return null;
    }
    TableRules rules = tableRules.rulesOf(table);
    return rules.writes().changesRows() ? rules.keying() : null;
  }

  /** No record goes to the state table or the history table, so no rule applies to them. */
  private boolean isOwnTable(TableName table) {
    return table.equals(storeSettings().offsetsTable())
        || table.equals(HistorySettings.from(settings).table());
  }
}
