package io.penstock.spi.compression;

import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;

/** The compression settings, for every store that can compress. */
public record CompressionSettings(Policy policy, Codec codec) {
  public static final String POLICY = "compression.policy";
  public static final String CODEC = "compression.codec";

  /** When packets are compressed. */
  public enum Policy {
    AUTO,
    ALWAYS,
    NEVER
  }

  public static void define(ConfigDef definition) {
    new SettingGroup(definition, "Compression")
        .choice(
            POLICY,
            "When to compress the rows that are sent to the store, if its protocol supports that. `auto` compresses while the network is the bottleneck. MariaDB and MySQL compress only with `always`.",
            "auto",
            "always",
            "never")
        .add(
            CODEC,
            ConfigDef.Type.STRING,
            null,
            "The compression codec. ClickHouse supports `lz4` (its default) and `zstd`. Parquet supports `snappy` (its default), `lz4`, `zstd` and `gzip`. Iceberg supports the same, but only for new tables, whose default is `zstd`.");
  }

  /** Reads the settings for a store with these codecs, the first being its default. */
  public static CompressionSettings from(Settings settings, List<Codec> codecs) {
    List<String> names =
        codecs.stream().map(codec -> codec.name().toLowerCase(Locale.ROOT)).toList();
    int chosen = names.indexOf(Objects.requireNonNullElse(settings.getString(CODEC), names.get(0)));
    if (chosen < 0) {
      throw FatalException.ofSetting(CODEC, "This store has: " + String.join(", ", names) + ".");
    }
    return new CompressionSettings(
        Policy.valueOf(settings.getString(POLICY).toUpperCase(Locale.ROOT)), codecs.get(chosen));
  }
}
