package io.penstock.benchmarks.shape;

import io.penstock.benchmarks.ConnectorTrial;
import io.penstock.benchmarks.Input;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.benchmarks.export.ExportCommandTrial;
import io.penstock.benchmarks.export.ExportInput;
import io.penstock.benchmarks.export.ExportedTopics;
import io.penstock.benchmarks.export.SourceContender;
import io.penstock.benchmarks.shape.ExportedShapes.Store;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.spi.store.StoreSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** Exports one input that differs from the plain shape in PostgreSQL in one way. */
public final class ShapeExport implements Scenario {

  private static final int WARM_UPS = 2;
  private static final Map<String, String> AS_JSON = Map.of("value.format", "json");
  private static final Map<String, String> BY_CURSOR =
      Map.of("mode", "incrementing", "incrementing.column.name", "c0");

  private record Variant(String name, Store store, Shape shape, int rowsPerTable) {
    /** Equal for variants that can share their tables. */
    Object contents() {
      return List.of(store, shape.columns(), shape.nullShare(), shape.topics(), rowsPerTable);
    }

    boolean byCursor() {
      return name.equals("cursor");
    }
  }

  /** What all variants use in turn. */
  private static final class Shared {
    final ExportedShapes stores = new ExportedShapes();
    final Map<Object, ExportInput> inputs = new HashMap<>();
    final Map<String, ConnectWorker> workers = new HashMap<>();
  }

  private final Options options;
  private final Supplier<Stage> stage;
  private final Shared shared;
  private final Variant variant;

  private ShapeExport(Options options, Supplier<Stage> stage, Shared shared, Variant variant) {
    this.options = options;
    this.stage = stage;
    this.shared = shared;
    this.variant = variant;
  }

  public static List<Scenario> all(Options options, Supplier<Stage> stage) {
    List<Variant> variants = new ArrayList<>();
    for (String name :
        List.of(
            "plain",
            "narrow",
            "wide",
            "texts",
            "nested",
            "nulls",
            "one-partition",
            "partitions",
            "topics")) {
      variants.add(inPostgres(name, options));
    }
    Shape plain = variants.get(0).shape();
    variants.add(new Variant("cursor", Store.POSTGRES, plain, options.rows));
    variants.add(new Variant("tiny", Store.POSTGRES, plain, Shape.TINY.rowsPerTopic(options)));
    variants.add(new Variant("tenfold", Store.POSTGRES, plain, 10 * options.rows));
    variants.add(new Variant("mariadb", Store.MARIADB, plain, options.rows));
    variants.add(new Variant("duckdb", Store.DUCKDB, plain, options.rows));
    variants.add(new Variant("parquet", Store.PARQUET, plain, options.rows));
    variants.add(new Variant("clickhouse", Store.CLICKHOUSE, plain, options.rows / 2));
    Shared shared = new Shared();
    return variants.stream()
        .<Scenario>map(variant -> new ShapeExport(options, stage, shared, variant))
        .toList();
  }

  @Override
  public String title() {
    Shape shape = variant.shape();
    return "Export %s: %,d rows of %d columns"
        .formatted(
            variant.name(), (long) variant.rowsPerTable() * shape.topics(), shape.columns().size());
  }

  @Override
  public List<Case> cases() {
    List<Case> cases = new ArrayList<>(bothFaces(variant.name(), () -> AS_JSON));
    if (variant.name().equals("plain")) {
      cases.addAll(bothFaces("avro", () -> stage.get().penstockSettings(Input.AVRO)));
      cases.addAll(bothFaces("csv", () -> Map.of("value.format", "csv")));
      cases.addAll(bothFaces("jdbc", () -> Map.of("value.format", "json", "store", "jdbc")));
      cases.add(
          new Case(
              "source-connect", Role.PENSTOCK, () -> penstock(SourceContender.CONVERTING_TO_JSON)));
    }
    if (variant.store() != Store.CLICKHOUSE) {
      for (SourceContender peer : SourceContender.peers(options)) {
        cases.add(
            new Case(
                peer.name() + "-" + variant.name(),
                Role.PEER,
                () -> connector(peer, peerSettings())));
        if (variant.shape().partitions() > Stage.PARTITIONS) {
          cases.add(
              new Case(
                  peer.name() + "-" + variant.name() + "-keyed", Role.PEER, () -> keyedPeer(peer)));
        }
      }
    }
    return cases;
  }

  @Override
  public List<Goal> goals() {
    return cases().stream()
        .map(each -> new Goal(each.name(), SourceContender.CONFLUENT, 1))
        .toList();
  }

  private static Variant inPostgres(String name, Options options) {
    Shape shape =
        Shape.ALL.stream().filter(each -> each.name().equals(name)).findAny().orElseThrow();
    return new Variant(name, Store.POSTGRES, shape, shape.rowsPerTopic(options));
  }

  private List<Case> bothFaces(String name, Supplier<Map<String, String>> format) {
    return List.of(
        new Case("source-" + name, Role.PENSTOCK, () -> penstock(ownSettings(format.get()))),
        new Case(
            "export-" + name,
            Role.PENSTOCK,
            () ->
                new ExportCommandTrial(
                    stage.get(),
                    options,
                    input().settings(ownSettings(format.get())),
                    topics(format.get()))));
  }

  private Map<String, String> ownSettings(Map<String, String> format) {
    Map<String, String> settings = new HashMap<>(format);
    if (variant.byCursor()) {
      settings.putAll(BY_CURSOR);
      // New rows all fall into one range.
      settings.put("split.ranges", "1");
    }
    return settings;
  }

  private Trial penstock(Map<String, String> own) {
    Map<String, String> settings = new HashMap<>(own);
    settings.putAll(SourceContender.forKeys(variant.shape().partitions()));
    return connector(SourceContender.penstock(options), settings);
  }

  /** With no keys, a producer fills one partition at a time, however many there are. */
  private Trial keyedPeer(SourceContender peer) {
    Map<String, String> settings =
        new HashMap<>(SourceContender.forKeys(variant.shape().partitions()));
    settings.put("transforms", "key");
    settings.put("transforms.key.type", "org.apache.kafka.connect.transforms.ValueToKey");
    settings.put("transforms.key.fields", "c0");
    return connector(peer, settings);
  }

  private Map<String, String> peerSettings() {
    if (variant.store() == Store.PARQUET) {
      String url = Objects.requireNonNull(input().connection().get(StoreSettings.URL));
      return Map.of(StoreSettings.URL, ExportedShapes.parquetByJdbc(url), "table.types", "VIEW");
    }
    return variant.byCursor() ? BY_CURSOR : Map.of();
  }

  private Trial connector(SourceContender contender, Map<String, String> own) {
    return connector(
        shared.workers.computeIfAbsent(contender.name(), name -> warmWorker(contender)),
        contender,
        own);
  }

  private Trial connector(
      ConnectWorker worker, SourceContender contender, Map<String, String> own) {
    ExportedTopics topics = topics(own);
    return new ConnectorTrial(
            stage.get(),
            worker,
            contender.settings(input().settings(own)),
            name -> topics.emptied())
        .keepingWorker();
  }

  private ConnectWorker warmWorker(SourceContender contender) {
    ConnectWorker worker = contender.startWorker(stage.get());
    Trial plain =
        new ShapeExport(options, stage, shared, inPostgres("plain", options))
            .connector(worker, contender, contender.isPenstock() ? AS_JSON : Map.of());
    for (int i = 0; i < WARM_UPS; i++) {
      plain.run();
    }
    return worker;
  }

  private ExportedTopics topics(Map<String, String> settings) {
    Shape shape = variant.shape();
    ShapeRecords records =
        switch (settings.getOrDefault("value.format", "json")) {
          case "avro" -> ShapeRecords.avro(shape, this::registeredSchema);
          case "csv" -> ShapeRecords.csv(shape);
          default -> ShapeRecords.json(shape);
        };
    return new ExportedTopics(stage.get().kafka(), input(), shape.partitions(), records::check);
  }

  private String registeredSchema() {
    return stage.get().registry().versions(ExportInput.TOPIC_PREFIX + "t0-value").get(0).schema();
  }

  private ExportInput input() {
    return shared.inputs.computeIfAbsent(
        variant.contents(),
        contents -> shared.stores.fill(variant.store(), variant.shape(), variant.rowsPerTable()));
  }
}
