package io.penstock.stores.iceberg.table;

import io.penstock.spi.compression.CompressionSettings;
import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;

/** How new tables are made. Reading these settings needs no library. */
public record NewTableSettings(Settings all) {
  public static final String PARTITION_BY = "iceberg.partition.by";
  static final String PROPERTY_PREFIX = "iceberg.tables.auto-create-props.";

  private static final List<String> CODECS = List.of("zstd", "snappy", "lz4", "gzip");

  public static void define(ConfigDef definition) {
    new SettingGroup(definition, "Iceberg")
        .add(
            PARTITION_BY,
            ConfigDef.Type.STRING,
            "",
            "The partition spec of new tables, such as `day(created_at), bucket(16, id)`. Each field is a column, or `year`, `month`, `day`, `hour`, `bucket` or `truncate` of one. An existing table keeps its own spec. Each `iceberg.tables.auto-create-props.<key>` sets a property of new tables.");
  }

  /** Fails on a wrong setting, before any table needs it. */
  public void check() {
    var unusedTerms = partitionTerms();
    var unusedProperties = properties();
  }

  public List<PartitionTerm> partitionTerms() {
    return PartitionTerm.parseAll(all.getString(PARTITION_BY));
  }

  Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>();
    // Each commit writes a metadata file, and by default none is ever deleted.
    properties.put("write.metadata.delete-after-commit.enabled", "true");
    String codec = all.getString(CompressionSettings.CODEC);
    if (codec != null && !CODECS.contains(codec)) {
      throw FatalException.ofSetting(
          CompressionSettings.CODEC, "This store has: " + String.join(", ", CODECS) + ".");
    }
    if (all.getString(CompressionSettings.POLICY).equals("never")) {
      codec = "uncompressed";
    }
    if (codec != null) {
      properties.put("write.parquet.compression-codec", codec);
    }
    all.originalsWithPrefix(PROPERTY_PREFIX)
        .forEach((key, value) -> properties.put(key, String.valueOf(value)));
    if (!properties.getOrDefault("format-version", "2").matches("[23]")) {
      throw new FatalException(PROPERTY_PREFIX + "format-version must be 2 or 3.");
    }
    return properties;
  }
}
