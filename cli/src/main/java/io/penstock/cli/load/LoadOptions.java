package io.penstock.cli.load;

import static io.penstock.cli.StoreOptions.putGiven;

import io.penstock.cli.StoreOptions;
import io.penstock.engine.bind.FieldRules;
import io.penstock.engine.bind.WriteRules;
import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.PipelineSettings;
import io.penstock.engine.job.SourceConcurrency;
import io.penstock.formats.csv.CsvSyntax;
import io.penstock.loader.input.FileFormat;
import io.penstock.loader.input.FileInput;
import io.penstock.loader.input.FileRules;
import io.penstock.loader.input.Input;
import io.penstock.loader.input.RecordLayout;
import io.penstock.loader.input.Shard;
import io.penstock.loader.run.LoadListener;
import io.penstock.loader.run.LoadPlan;
import io.penstock.loader.run.Secured;
import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.row.Shape;
import io.penstock.spi.store.StoreProvider;
import io.penstock.spi.store.StoreSettings;
import io.penstock.storage.source.Access;
import io.penstock.storage.source.SourceFile;
import io.penstock.storage.source.Sources;
import io.penstock.storage.source.Unreadable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that {@code load} and {@code tune} share, and the making of a plan from them. */
final class LoadOptions {
  private static final long MOST_DEFAULT_MEMORY = 128 << 20;

  /** Lets the parsers go on while the store commits. */
  private static final String QUEUED_BLOCKS = "16";

  @Mixin private final StoreOptions store = new StoreOptions();

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "The table to load into, as table or schema.table.")
  private @Nullable String table;

  @Option(
      names = "--create",
      description =
          "Create the table if it does not exist, with types inferred from the first rows.")
  private boolean creates;

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description =
          "How to write each row: insert (the default), upsert, update, ignore (skip existing keys) or delete.")
  private @Nullable String mode;

  @Option(
      names = "--key",
      paramLabel = "A,B",
      description = "The columns that identify a row. Default: the primary key.")
  private @Nullable String key;

  @Option(
      names = "--unknown-fields",
      paramLabel = "POLICY",
      description =
          "What to do with a field that matches no column: reject the row (the default), ignore the field, or collect such fields in one JSON column (column).")
  private @Nullable String unknownFields;

  @Mixin private final SourceOptions sources = new SourceOptions();

  @ArgGroup(validate = false, heading = "%nInput format:%n")
  private TextOptions text = new TextOptions();

  @Option(
      names = "--readers",
      paramLabel = "N",
      description =
          "The number of threads that read the sources. Default: half the cores, from 2 to 4.")
  private int readers = Math.max(2, Math.min(4, Runtime.getRuntime().availableProcessors() / 2));

  @Option(
      names = "--parsers",
      paramLabel = "N",
      description =
          "The number of threads that parse and encode rows. Default: half the cores, at most 4.")
  private @Nullable Integer parsers;

  @Option(
      names = "--read-sources-concurrently",
      paramLabel = "POLICY",
      description =
          "Whether to read several sources at once: allow (the default, which does so if most are compressed or remote), always, never (rows keep their order), or a number of sources.")
  private @Nullable String concurrency;

  /** A plan, and the connections to its sources. */
  record Opened(LoadPlan plan, Sources sources) implements AutoCloseable {
    @Override
    public void close() {
      sources.close();
    }
  }

  /** The settings from all these options. */
  Map<String, String> settings() {
    Map<String, String> settings = store.settings();
    putGiven(settings, LoadPlan.TABLE, table);
    putGiven(settings, LoadPlan.CREATE, creates ? "true" : null);
    putGiven(settings, SharedSettings.INSERT_MODE, mode);
    putGiven(settings, WriteRules.PK_FIELDS, key);
    putGiven(settings, FieldRules.UNKNOWN_FIELDS, unknownFields);
    putGiven(settings, "pipeline.parsers", parsers);
    putGiven(settings, SourceConcurrency.SETTING, concurrency);
    if (key != null) {
      settings.putIfAbsent(WriteRules.PK_MODE, "record_value");
    }
    text.addTo(settings);
    sources.check();
    Usage.require(settings.containsKey(StoreSettings.URL), "Give --url");
    Usage.require(readers >= 1 && readers <= 256, "--readers must be from 1 to 256");

    return settings;
  }

  /** Checks the settings and lists the files. */
  Opened open(
      Map<String, String> given,
      Shard share,
      LoadPlan.Flags flags,
      @Nullable Path rejects,
      int retries,
      LoadListener watcher) {
    Map<String, String> settings = new HashMap<>(given);
    ConfigDef definition = LoadPlan.definition();
    settings
        .keySet()
        .forEach(
            name ->
                Usage.require(
                    definition.names().contains(name)
                        || name.matches(
                            "(column|hadoop|iceberg\\.catalog|iceberg\\.tables\\.auto-create-props)\\..+"),
                    "A load has no setting " + name));
    Usage.require(
        !settings.getOrDefault(LoadPlan.TABLE, "${").contains("${"),
        "--table is required, and must not contain a placeholder");
    Usage.require(
        !settings.containsKey("topic.table.map"),
        "topic.table.map cannot be used, because a load writes to a single table");
    Usage.require(
        share.equals(Shard.ALL) || !sources.isTable(),
        "--shard cannot divide --from-url. Give each machine a --from-query of its own");

    settings.putIfAbsent("pipeline.queue.size", QUEUED_BLOCKS);
    Map<String, String> withoutFormat = new HashMap<>(settings);
    withoutFormat.put(LoadPlan.FORMAT, "json");
    Access access = sources.access(Usage.checking(() -> new Settings(definition, withoutFormat)));
    Secured secured = new Secured(access);
    settings.put(
        StoreSettings.URL,
        secured.storeUrl(Objects.requireNonNull(settings.get(StoreSettings.URL))));
    secured.checkRegistry(settings);
    Sources opened = new Sources(access, watcher::note);
    try {
      LoadPlan.Origin origin = origin(settings, access, opened, share, rejects);
      return new Opened(
          new LoadPlan(
              settings, origin, readers, sources.maxConnections(), share, flags, rejects, retries),
          opened);
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  /** Completes the settings for the sources' format. */
  private LoadPlan.Origin origin(
      Map<String, String> settings,
      Access access,
      Sources opened,
      Shard share,
      @Nullable Path rejects) {
    boolean hasFiles = !sources.isTable() && !sources.isTopic();
    List<SourceFile> files = hasFiles ? sources.files(opened) : List.of();
    requireNotAmong(files, rejects);
    FileFormat format =
        Usage.checking(
            () -> text.chooseFormat(settings, files, hasFiles ? FileFormat.CSV : FileFormat.JSON));
    Usage.require(
        !sources.isTopic() || format != FileFormat.PARQUET,
        "A topic's format is json, avro, protobuf, json_schema, csv, copy or fixed");
    Usage.require(
        !hasFiles || !format.isOnlyForTopics(),
        "The format " + format.word() + " is only for topics");
    // Typed rows bring their own format.
    settings.put(
        LoadPlan.FORMAT,
        sources.isTopic() || (hasFiles && format.isText()) ? format.word() : "json");
    Settings checked = Usage.checking(() -> access.settings().with(settings));
    LoadJob job = Usage.checking(() -> new LoadJob(checked));
    WriteRules writes = job.tableRules().all().findFirst().orElseThrow().writes();
    StoreProvider provider = StoreProvider.of(checked);
    Usage.require(
        sources.isTopic()
            || !provider.capabilities().onlyReplacesRows()
            || !writes.changesRows()
            || writes.versionColumn() != null,
        "This store keeps the row with the highest version, and these sources have no offsets to serve as one. Give --set version.column=COLUMN");
    Usage.require(
        share.equals(Shard.ALL)
            || files.size() <= 1
            || !writes.changesRows()
            || writes.versionColumn() != null
            || "delete".equalsIgnoreCase(settings.get(SharedSettings.INSERT_MODE))
            || "always".equals(settings.get(SourceConcurrency.SETTING)),
        "Shards load files in no order, so an older row could replace a newer one. Leave --shard out, give --set version.column=COLUMN or, if no key is in two files, give --read-sources-concurrently always");
    if (!checked.getBoolean(SharedSettings.AUTO_EVOLVE)) {
      // A table that is only created is as wide as the source that the user chose.
      settings.putIfAbsent(PipelineSettings.MAX_COLUMNS, Integer.toString(Shape.MAX_FIELDS));
    }
    if (!provider.capabilities().commitsFiles()) {
      settings.putIfAbsent(
          LoadPlan.MEMORY,
          Long.toString(Math.min(MOST_DEFAULT_MEMORY, Runtime.getRuntime().maxMemory() / 4)));
    }
    if (sources.isTable()) {
      return sources.table(access, settings);
    }
    FileRules rules = Usage.checking(() -> text.rules(checked, format));
    if (sources.isTopic()) {
      return sources.topic(access, formOfTopic(rules), share, writes.changesRows());
    }
    List<Input> inputs =
        files.stream()
            .<Input>map(file -> FileInput.of(file, rules, share, writes.changesRows()))
            .filter(Objects::nonNull)
            .toList();
    return new LoadPlan.Origin(sources.key(), memos -> inputs);
  }

  private static RecordLayout formOfTopic(FileRules rules) {
    if (rules.format() == FileFormat.JSON || !rules.format().isText()) {
      return new RecordLayout(null, RecordLayout.Layout.JSON, rules.format() == FileFormat.JSON);
    }
    CsvSyntax syntax =
        rules.heading().dialects().get(0) instanceof CsvSyntax delimited ? delimited : null;
    return new RecordLayout(
        null,
        new RecordLayout.Layout(
            rules.format().word(),
            rules.heading().names(),
            syntax == null ? "" : syntax.delimiter(),
            syntax != null && syntax.trims()),
        true);
  }

  private static void requireNotAmong(List<SourceFile> files, @Nullable Path rejects) {
    try {
      String name =
          rejects != null && Files.exists(rejects) ? rejects.toRealPath().toString() : null;
      Usage.require(
          files.stream().noneMatch(file -> file.name().equals(name)),
          "The --rejects file is one of the sources. Choose a file outside them");
    } catch (IOException e) {
      throw Unreadable.of(String.valueOf(rejects), e);
    }
  }
}
