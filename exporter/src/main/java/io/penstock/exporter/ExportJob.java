package io.penstock.exporter;

import io.penstock.exporter.cursor.Cursor;
import io.penstock.exporter.record.Projection;
import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.export.CursorColumn;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.export.UnloaderProvider;
import io.penstock.spi.failure.Backoff;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.format.WriterProvider;
import io.penstock.spi.format.WriterProvider.Writers;
import io.penstock.spi.store.TableName;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What to export and how: checked settings, and the parts made from them. All threads share it. */
public final class ExportJob {
  private static final Backoff BACKOFF = new Backoff(200, 5000);

  public final ExportSettings settings;
  public final Mode mode;
  public final ZoneId zone;
  public final Writers valueFormat;
  public final @Nullable Writers keyFormat;

  private final UnloaderProvider store;
  private final List<ExportedTable> feeds;

  /**
   * Checks the settings, without touching the network.
   *
   * @throws FatalException naming the setting at fault
   */
  public ExportJob(Settings all) {
    this(all, WriterProvider.named(all.getString(ExportSettings.VALUE_FORMAT)).open(all));
  }

  /** The same, with values in a format of the caller's own. */
  public ExportJob(Settings all, Writers valueFormat) {
    settings = new ExportSettings(all);
    mode = settings.mode();
    zone = SharedSettings.zone(all);
    store = UnloaderProvider.of(all);
    feeds = ExportedTable.allOf(settings);
    String keys = settings.keyFormat();
    this.valueFormat = valueFormat;
    keyFormat = keys.equals(ExportSettings.NO_KEY) ? null : WriterProvider.named(keys).open(all);
    refuseUnless(mode.hasTime(), ExportSettings.TIME_COLUMN);
    refuseUnless(mode.hasCounter(), ExportSettings.COUNTER_COLUMN);
    refuseUnless(mode.hasCursor(), ExportSettings.CURSOR_START);
    refuseUnless(!mode.hasCursor(), ExportSettings.SPLIT_COLUMN);
  }

  public List<ExportedTable> feeds() {
    return feeds;
  }

  /** The tables that are chosen now. */
  public List<ExportedTable> tables(Unloader unloader) {
    return feeds;
  }

  /** The table of this name, or null if it is not chosen. */
  public @Nullable ExportedTable table(TableName name) {
    return feeds.stream()
        .filter(feed -> name.equals(feed.selection().table()))
        .findAny()
        .orElse(null);
  }

  /** The job with this table's own settings. */
  public ExportJob of(ExportedTable feed) {
    return this;
  }

  public Mode mode() {
    return mode;
  }

  public int maxConnections() {
    return settings.all().getInt(ExportSettings.MAX_CONNECTIONS);
  }

  public Unloader connect() {
    return store.openUnloader(settings.all());
  }

  /** Throws what the export would meet at its start, and describes the feed. */
  public Relation check(Unloader unloader, ExportedTable feed) {
    Relation relation = unloader.describe(feed.selection());
    Ordering ordering = Ordering.of(settings, relation);
    var unused = Projection.of(this, relation, ordering);
    if (mode.hasCursor()) {
      var unusedStart = new Cursor(this, unloader, relation, ordering).start();
    }
    return relation;
  }

  /**
   * Whether each row is exported once, across any failure, if records and positions commit
   * together. That takes a unique order and, for a cursor, an answer to late commits: the store's,
   * or a delay that the user vouches for.
   */
  public boolean isExactlyOnce(Unloader unloader, ExportedTable feed) {
    Relation relation = unloader.describe(feed.selection());
    Ordering ordering = Ordering.of(settings, relation);
    if (mode == Mode.BULK || !ordering.unique()) {
      return false;
    }
    if (!mode.hasCursor()) {
      return true;
    }
    CursorColumn cursor = unloader.inspectCursor(relation, ordering.columns().get(0));
    return cursor instanceof CursorColumn.FilledByServer
        || settings.delay().filter(delay -> !delay.isZero()).isPresent();
  }

  private void refuseUnless(boolean applies, String key) {
    if (!applies && !settings.text(key).isEmpty()) {
      throw FatalException.ofSetting(
          key,
          "This setting has no effect in mode " + mode.word() + ". Remove it, or change the mode.");
    }
  }

  /**
   * The wait after an outage that follows so many retries in a row.
   *
   * @throws FatalException if no retry is left
   */
  public Duration waitAfter(OutageException outage, int retries) {
    if (retries == settings.all().getInt(ExportSettings.RETRIES)) {
      throw Backoff.giveUp(outage, retries, ExportSettings.RETRIES);
    }
    return Duration.ofMillis(BACKOFF.millisAfter(retries));
  }
}
