package io.penstock.core.pipeline;

import io.penstock.core.compression.CompressionSettings;
import io.penstock.core.config.Settings;
import io.penstock.core.failure.FatalException;
import io.penstock.core.format.Format;
import io.penstock.core.format.nested.Nesting;
import io.penstock.core.history.HistorySettings;
import io.penstock.core.metrics.LoadMetrics;
import io.penstock.core.record.ReadRules;
import io.penstock.core.record.TableRouter;
import io.penstock.core.store.Store;
import io.penstock.core.store.StoreProvider;
import io.penstock.core.store.StoreSettings;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.config.ConfigDef;

/** What to load and how: checked settings, and the parts made from them. All threads share it. */
public final class LoadJob {
  private final Settings settings;
  private final StoreProvider storeProvider;

  private final Format messageFormat;
  private final Rulebook rulebook;
  private final ReferenceWaits referenceWaits;
  private final LoadMetrics metrics = new LoadMetrics(System::nanoTime);
  final PipelineSettings sizes;
  final ReadRules reading;
  final Pace pace;
  final Confidence confidence;

  /**
   * Checks the settings, without touching the network.
   *
   * @throws io.penstock.core.failure.FatalException naming the setting at fault
   */
  public LoadJob(Settings settings) {
    this(settings, UnaryOperator.identity(), new Confidence());
  }

  private LoadJob(Settings settings, UnaryOperator<ReadRules> adaptReading, Confidence confidence) {
    this.settings = settings;
    storeProvider = StoreProvider.of(settings);
    this.confidence = confidence;
    sizes = PipelineSettings.from(settings, storeProvider);
    pace = new Pace(storeSettings().timeout());
    referenceWaits = new ReferenceWaits(settings);
    ReadRules asSent = adaptReading.apply(ReadRules.from(settings, storeProvider));
    messageFormat = asSent.valueFormat();
    Nesting nesting = Nesting.from(settings);
    if (asSent.changeEvents().enabled() && !nesting.changesNothing()) {
      throw FatalException.ofSetting(
          nesting.flattens() ? Nesting.FLATTEN : Nesting.ROOT,
          "It does not apply to change events. Use column.<name>.source to reach a nested field.");
    }
    reading = asSent.withValueFormat(nesting.applyTo(messageFormat));
    rulebook = new Rulebook(settings, storeProvider, reading.changeEvents().enabled());
  }

  /**
   * A job for sources that cannot be read twice, or only at a high cost. Its pipelines keep each
   * message until it is settled, so they never throw a {@link RereadException}.
   *
   * @param format makes the values' format from the one that the settings name
   */
  public static LoadJob readingOnce(Settings settings, UnaryOperator<Format> format) {
    return new LoadJob(
        settings,
        rules -> rules.withValueFormat(format.apply(rules.valueFormat())),
        Confidence.never());
  }

  /** Adds every setting of a load, those of the installed formats and stores included. */
  public static void define(ConfigDef definition) {
    StoreSettings.defineConnection(definition);
    TableRouter.define(definition);
    Rulebook.define(definition);
    ReferenceWaits.define(definition);
    StoreSettings.defineDelivery(definition);
    ReadRules.define(definition);
    Nesting.define(definition);
    ErrorBudget.define(definition);
    PipelineSettings.define(definition);
    SourceScheduler.define(definition);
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

  public Rulebook rulebook() {
    return rulebook;
  }

  public ReferenceWaits referenceWaits() {
    return referenceWaits;
  }

  public LoadMetrics metrics() {
    return metrics;
  }

  /** Whether a commit before its time would leave small files. */
  public boolean commitsFiles() {
    return storeProvider.commitsFiles();
  }

  public Store openStore() {
    return storeProvider.open(settings);
  }
}
