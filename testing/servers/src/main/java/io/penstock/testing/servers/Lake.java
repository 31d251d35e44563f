package io.penstock.testing.servers;

import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.spi.config.Settings;
import io.penstock.spi.store.StoreSettings;
import io.penstock.storage.filesystem.Storage;
import io.penstock.storage.filesystem.StorageSettings;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;

/** An empty root on one kind of storage, and the settings that reach it. */
public record Lake(String url, Map<String, String> storageSettings) {
  /** Where a lake can be. */
  public enum Kind {
    LOCAL,
    S3,
    HDFS;

    public Lake newLake() {
      return switch (this) {
        case LOCAL -> new Lake("file://" + TempFolder.create("lake").path(), Map.of());
        case S3 -> S3Server.shared().newLake();
        case HDFS -> HdfsCluster.shared().newLake();
      };
    }
  }

  /** A connector's settings for it. */
  public Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>(storageSettings);
    settings.put(StoreSettings.URL, url);
    return settings;
  }

  /** The storage settings as Iceberg's own library names them. A disk needs none. */
  public Map<String, String> icebergProperties() {
    Map<String, String> properties = new HashMap<>();
    if (url.startsWith("s3:")) {
      properties.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
      properties.put("http-client.type", "urlconnection");
      properties.put("s3.path-style-access", "true");
      Map.of(
              "s3.endpoint", "s3.endpoint",
              "s3.region", "client.region",
              "s3.access.key.id", "s3.access-key-id",
              "s3.secret.access.key", "s3.secret-access-key")
          .forEach((ours, theirs) -> properties.put(theirs, storageSettings.get(ours)));
    }
    return properties;
  }

  public Storage open() {
    ConfigDef definition = new ConfigDef();
    StorageSettings.define(definition);
    return Storage.open(url, new Settings(definition, storageSettings), Wait.PATIENCE, 8);
  }
}
