package io.penstock.stores.iceberg.catalog;

import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.StoreSettings;
import io.penstock.storage.filesystem.StorageFailure;
import io.penstock.storage.filesystem.StorageSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;

/** How the catalog and its storage are reached. Defining these settings needs no library. */
public record CatalogSettings(Settings all) {
  public static final String URL_PREFIX = "iceberg:";
  static final String NAME = "iceberg.catalog";
  static final String PREFIX = "iceberg.catalog.";
  static final String NAMESPACE = "iceberg.namespace";

  private static final String EMBEDDED_FILE = "catalog.db";
  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "(?i).*(credential|token|secret|password|authorization|api.?key|sse\\.key).*");

  /** Settings such as {@code token-refresh-enabled} have values that are no secrets. */
  private static final Pattern NO_SECRET = Pattern.compile("(?is)true|false|.{0,3}");

  /** Does nothing if they are defined already. */
  public static void define(ConfigDef definition) {
    if (definition.names().contains(NAME)) {
      return;
    }
    StorageSettings.define(definition);
    new SettingGroup(definition, "Iceberg")
        .add(
            NAME,
            ConfigDef.Type.STRING,
            "iceberg",
            "The catalog's name. A JDBC catalog shows only the tables that were created under the same name. Each `iceberg.catalog.<key>` is passed to the catalog as `<key>`.")
        .add(
            NAMESPACE,
            ConfigDef.Type.STRING,
            "default",
            new ConfigDef.NonEmptyString(),
            "The namespace of a table whose name has none, including the state table.");
  }

  String name() {
    return all.getString(NAME);
  }

  String namespace() {
    return all.getString(NAMESPACE);
  }

  /** What the catalog is given. The user's own keys override those that other settings imply. */
  Map<String, String> properties() {
    StoreSettings store = StoreSettings.from(all);
    Map<String, String> given = given();
    Map<String, String> properties = new HashMap<>();
    String warehouse = store.url().substring(URL_PREFIX.length());
    if (!warehouse.isEmpty()) {
      properties.put("warehouse", warehouse);
    }
    properties.put("io-impl", "io.penstock.stores.iceberg.catalog.WarehouseFileIO");
    // A request must fail, and be tried again, well before the pipeline gives the store up.
    String timeout = Long.toString(store.timeout().dividedBy(2).toMillis());
    properties.put(
        "rest.client.connection-timeout-ms",
        Long.toString(StoreSettings.forLogin(store.timeout().dividedBy(2)).toMillis()));
    properties.put("rest.client.socket-timeout-ms", timeout);
    properties.put("rest.client.max-retries", "1");
    properties.putAll(new StorageSettings(all).asIcebergProperties());
    if (store.user() != null) {
      properties.put("jdbc.user", store.user());
    }
    if (store.password() != null) {
      properties.put("jdbc.password", store.password());
    }
    if (!given.containsKey("type") && !given.containsKey("catalog-impl")) {
      if (given.containsKey("uri")) {
        throw FatalException.ofSetting(
            NAME,
            "Set "
                + PREFIX
                + "type to rest or jdbc, to say what kind of catalog "
                + PREFIX
                + "uri is.");
      }
      properties.put("type", "jdbc");
      properties.put(
          "uri", "jdbc:sqlite:" + embeddedFile(given.getOrDefault("warehouse", warehouse)).toUri());
      properties.put("jdbc.busy_timeout", timeout);
      properties.put("jdbc.schema-version", "V1");
    }
    properties.putAll(given);
    if ("hadoop".equalsIgnoreCase(given.get("type"))
        && !properties.getOrDefault("warehouse", "").startsWith("hdfs:")) {
      throw FatalException.ofSetting(
          NAME,
          "A Hadoop catalog can lose commits outside HDFS. Set "
              + PREFIX
              + "type to rest, jdbc or glue.");
    }
    return properties;
  }

  /** The values that no message may show, longest first. */
  List<String> secrets() {
    return Stream.concat(
            given().entrySet().stream()
                .filter(entry -> SECRET_KEY.matcher(entry.getKey()).matches())
                .map(Map.Entry::getValue)
                // An OAuth credential is "id:secret", and a server may quote either part.
                .flatMap(value -> Stream.of(value, value.substring(value.indexOf(':') + 1))),
            Stream.ofNullable(StoreSettings.from(all).password()))
        .filter(value -> !NO_SECRET.matcher(value).matches())
        .sorted(Comparator.comparingInt(String::length).reversed())
        .toList();
  }

  private Map<String, String> given() {
    Map<String, String> given = new HashMap<>();
    all.originalsWithPrefix(PREFIX)
        .forEach(
            (key, value) -> {
              if (value != null) {
                given.put(key, value.toString());
              }
            });
    return given;
  }

  private static Path embeddedFile(String warehouse) {
    Path folder = LocalFile.pathOf(warehouse);
    if (folder == null) {
      throw FatalException.ofSetting(
          StoreSettings.URL,
          "Only a local warehouse, such as iceberg:file:///var/lib/lake, gets an embedded catalog. For any other, set "
              + PREFIX
              + "type to rest, jdbc or glue.");
    }
    StorageFailure.running(() -> Files.createDirectories(folder));
    return folder.resolve(EMBEDDED_FILE);
  }
}
