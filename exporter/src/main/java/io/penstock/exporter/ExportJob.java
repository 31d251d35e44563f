package io.penstock.exporter;

import io.penstock.exporter.cursor.Cursor;
import io.penstock.exporter.log.LogSettings;
import io.penstock.exporter.record.Projection;
import io.penstock.exporter.table.TableChoice;
import io.penstock.exporter.table.TopicNames;
import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.config.TableGroups;
import io.penstock.spi.export.CursorColumn;
import io.penstock.spi.export.ListedTable;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.Selection;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
  private final TableChoice choice;
  private final TableGroups<ExportJob> groups;
  private volatile List<ExportedTable> feeds;
  private volatile List<ListedTable> catalog = List.of();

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
    this(all, valueFormat, keyFormatOf(all));
    feeds = namedFeeds();
  }

  private ExportJob(Settings all, Writers valueFormat, @Nullable Writers keyFormat) {
    settings = new ExportSettings(all);
    mode = settings.mode();
    zone = SharedSettings.zone(all);
    store = UnloaderProvider.of(all);
    this.valueFormat = valueFormat;
    this.keyFormat = keyFormat;
    choice = new TableChoice(settings);
    for (String key : keysWithNoEffectIn(mode)) {
      if (!settings.text(key).isEmpty()) {
        throw FatalException.ofSetting(
            key,
            "This setting has no effect in mode "
                + mode.word()
                + ". Remove it, or change the mode.");
      }
    }
    if (mode == Mode.LOG) {
      LogSettings.check(settings);
    }
    groups = new TableGroups<>(all, ExportSettings::isPerTable, this::forGroup);
    feeds = List.of();
  }

  /**
   * What is exported. If the {@linkplain #needsCatalog catalog is needed}, these are the tables
   * that {@link #tables} found last.
   */
  public List<ExportedTable> feeds() {
    return feeds;
  }

  /** Whether only the store can tell which tables are chosen. */
  public boolean needsCatalog() {
    return choice.needsCatalog();
  }

  /** Whether the chosen tables may change as tables are created and dropped. */
  public boolean hasPatterns() {
    return choice.hasPatterns();
  }

  /** Finds the tables that are chosen now. */
  public List<ExportedTable> tables(Unloader unloader) {
    if (needsCatalog()) {
      List<ListedTable> listed = unloader.tables();
      feeds = feedsOf(choice.among(listed));
      catalog = listed;
    }
    return feeds;
  }

  /** The same, with a connection of its own if it needs one. */
  public List<ExportedTable> tables() {
    if (!needsCatalog()) {
      return feeds;
    }
    try (Unloader unloader = connect()) {
      return tables(unloader);
    }
  }

  /**
   * Whether the table of this full name is among those that {@link #tables} found last. If the
   * store had no such table then, its name decides.
   */
  public boolean chooses(TableName name) {
    return catalog.stream().anyMatch(table -> table.name().equals(name))
        ? table(name) != null
        : choice.chose(name);
  }

  /** The names under which {@link #tables} last found no table, which includes those of views. */
  public List<TableName> missingTables() {
    return choice.missingAmong(catalog);
  }

  /** The table of this name among the {@link #feeds}, or null. */
  public @Nullable ExportedTable table(TableName name) {
    return feeds.stream()
        .filter(feed -> name.equals(feed.selection().table()))
        .findAny()
        .orElse(null);
  }

  /** A table that has been chosen, with its own filter. */
  public ExportedTable feed(TableName name, boolean withoutHeirs, String topic) {
    String filter = of(name).settings.text(ExportSettings.FILTER);
    return new ExportedTable(new Selection(name, "", filter, withoutHeirs), topic);
  }

  /** The job with this table's own settings. */
  public ExportJob of(ExportedTable feed) {
    TableName table = feed.selection().table();
    return table == null ? this : of(table);
  }

  public ExportJob of(TableName table) {
    return groups.of(table).orElse(this);
  }

  /** Whether any table may be followed by a cursor. */
  public boolean hasCursor() {
    return modes().anyMatch(Mode::hasCursor);
  }

  /** The modes that any table may have. */
  public Stream<Mode> modes() {
    return Stream.concat(Stream.of(mode), groups.all().map(ExportJob::mode));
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
    ExportJob own = of(feed);
    Relation relation = unloader.describe(feed.selection());
    Ordering ordering = Ordering.of(own.settings, relation);
    var unused = Projection.of(own, relation, ordering);
    if (own.mode.hasCursor()) {
      var unusedStart = new Cursor(own, unloader, relation, ordering).start();
    }
    return relation;
  }

  /**
   * Whether each row is exported once, across any failure, if records and positions commit
   * together. That takes a unique order and, for a cursor, an answer to late commits: the store's,
   * or a delay that the user vouches for.
   */
  public boolean isExactlyOnce(Unloader unloader, ExportedTable feed) {
    ExportJob own = of(feed);
    if (own.mode == Mode.LOG) {
      return true;
    }
    Relation relation = unloader.describe(feed.selection());
    Ordering ordering = Ordering.of(own.settings, relation);
    if (own.mode == Mode.BULK || !ordering.unique()) {
      return false;
    }
    if (!own.mode.hasCursor()) {
      return true;
    }
    CursorColumn cursor = unloader.inspectCursor(relation, ordering.columns().get(0));
    return cursor instanceof CursorColumn.FilledByServer
        || own.settings.delay().filter(delay -> !delay.isZero()).isPresent();
  }

  private static @Nullable Writers keyFormatOf(Settings all) {
    String name = new ExportSettings(all).keyFormat();
    return name.equals(ExportSettings.NO_KEY) ? null : WriterProvider.named(name).open(all);
  }

  private static List<String> keysWithNoEffectIn(Mode mode) {
    List<String> keys = new ArrayList<>();
    if (!mode.hasTime()) {
      keys.add(ExportSettings.TIME_COLUMN);
    }
    if (!mode.hasCounter()) {
      keys.add(ExportSettings.COUNTER_COLUMN);
    }
    keys.add(mode.hasCursor() ? ExportSettings.SPLIT_COLUMN : ExportSettings.CURSOR_START);
    return keys;
  }

  /** A group with a mode of its own does not inherit the settings that only another mode has. */
  private ExportJob forGroup(Map<String, String> overrides) {
    Mode own = new ExportSettings(settings.all().with(overrides)).mode();
    if ((own == Mode.LOG) != (mode == Mode.LOG)) {
      throw FatalException.ofSetting(
          ExportSettings.MODE, "Either all tables of an export have mode=log, or none has.");
    }
    List<String> foreign = keysWithNoEffectIn(own);
    Settings inherited =
        settings.all().without(key -> key.startsWith(TableGroups.PREFIX) || foreign.contains(key));
    return new ExportJob(inherited.with(overrides), valueFormat, keyFormat);
  }

  private List<ExportedTable> namedFeeds() {
    String query = settings.text(ExportSettings.QUERY);
    if (choice.isEmpty() == query.isEmpty()) {
      throw FatalException.ofSetting(
          ExportSettings.TABLES, "Export either tables or a query, but not both.");
    }
    if (!settings.text(ExportSettings.TOPIC).isEmpty()
        && (choice.named().size() > 1
            || hasPatterns()
            || !settings.text(ExportSettings.TOPIC_PREFIX).isEmpty())) {
      throw FatalException.ofSetting(
          ExportSettings.TOPIC,
          "A topic name can be set only for a single table, and not together with a"
              + " topic prefix. Set only the prefix.");
    }
    if (query.isEmpty()) {
      return feedsOf(choice.named());
    }
    Selection rows = new Selection(null, query, settings.text(ExportSettings.FILTER));
    return List.of(new ExportedTable(rows, TopicNames.ofQuery(settings)));
  }

  private List<ExportedTable> feedsOf(List<TableChoice.Chosen> tables) {
    TopicNames topics = new TopicNames();
    List<ExportedTable> named = new ArrayList<>();
    for (TableChoice.Chosen table : tables) {
      String topic = topics.next(table, of(table.name()).settings);
      named.add(feed(table.name(), table.withoutHeirs(), topic));
    }
    return List.copyOf(named);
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
