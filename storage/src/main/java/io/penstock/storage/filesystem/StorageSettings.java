package io.penstock.storage.filesystem;

import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.StoreSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** How S3 and HDFS are reached. */
public record StorageSettings(Settings all) {
  public static final String S3_ENDPOINT = "s3.endpoint";
  static final String S3_REGION = "s3.region";
  static final String S3_PATH_STYLE = "s3.path.style";
  static final String S3_KEY_ID = "s3.access.key.id";
  static final String S3_SECRET = "s3.secret.access.key";
  static final String HADOOP_PREFIX = "hadoop.";
  static final String HADOOP_FOLDER = "hdfs.conf.dir";
  static final String PRINCIPAL = "hdfs.kerberos.principal";
  static final String KEYTAB = "hdfs.kerberos.keytab";
  static final String SCRATCH = "scratch.dir";

  /** Does nothing if they are defined already. */
  public static void define(ConfigDef definition) {
    if (definition.names().contains(S3_ENDPOINT)) {
      return;
    }
    new SettingGroup(definition, "S3 and HDFS")
        .add(
            S3_ENDPOINT,
            ConfigDef.Type.STRING,
            null,
            "The URL of an S3-compatible store. The default is Amazon S3.")
        .add(
            S3_REGION,
            ConfigDef.Type.STRING,
            null,
            "The AWS region. By default the AWS SDK finds it, or it is `us-east-1` if `s3.endpoint` is set.")
        .add(
            S3_PATH_STYLE,
            ConfigDef.Type.BOOLEAN,
            null,
            "Whether to put the bucket's name in the URL's path instead of its host name. The default is `true` if `s3.endpoint` is set.")
        .add(
            S3_KEY_ID,
            ConfigDef.Type.STRING,
            null,
            "The access key for S3. If it is not set, the AWS SDK's default credentials chain is used.")
        .add(S3_SECRET, ConfigDef.Type.PASSWORD, null, "The secret for `s3.access.key.id`.")
        .add(
            HADOOP_FOLDER,
            ConfigDef.Type.STRING,
            null,
            "The folder that holds `core-site.xml` and `hdfs-site.xml`. The default is `HADOOP_CONF_DIR`. Use `hadoop.<key>` to override any of their keys.")
        .add(
            PRINCIPAL,
            ConfigDef.Type.STRING,
            null,
            "The Kerberos principal to log in as. Without one, Hadoop uses the ticket cache.")
        .add(
            KEYTAB,
            ConfigDef.Type.STRING,
            null,
            "The path of the keytab for `hdfs.kerberos.principal`.")
        .add(
            SCRATCH,
            ConfigDef.Type.STRING,
            null,
            "A local folder for temporary data: parts that are waiting for upload to S3, and rows that do not fit in memory. The default is `java.io.tmpdir`.");
  }

  /** The S3 settings that are given, under the keys that Iceberg's S3 client has for them. */
  public Map<String, String> asIcebergProperties() {
    Map<String, @Nullable Object> keys = new HashMap<>();
    boolean hasEndpoint = text(S3_ENDPOINT) != null;
    Boolean pathStyle = all.getBoolean(S3_PATH_STYLE);
    keys.put("s3.endpoint", text(S3_ENDPOINT));
    keys.put(
        "client.region", text(S3_REGION) == null && hasEndpoint ? "us-east-1" : text(S3_REGION));
    keys.put("s3.path-style-access", pathStyle == null && hasEndpoint ? "true" : pathStyle);
    keys.put("s3.access-key-id", text(S3_KEY_ID));
    keys.put("s3.secret-access-key", all.secret(S3_SECRET));
    keys.put("s3.staging-dir", text(SCRATCH));
    keys.values().removeIf(Objects::isNull);
    return keys.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, key -> String.valueOf(key.getValue())));
  }

  /** Hadoop's configuration for a library that may need it, or null if nothing points to Hadoop. */
  public @Nullable Object hadoopConfiguration(String url) {
    boolean isUsed =
        url.startsWith("hdfs:")
            || text(HADOOP_FOLDER) != null
            || !all.originalsWithPrefix(HADOOP_PREFIX).isEmpty();
    return isUsed
        ? HadoopLogin.configure(this, StoreSettings.from(all).timeout().dividedBy(2))
        : null;
  }

  public Path scratchFolder() {
    String given = text(SCRATCH);
    Path folder = Path.of(given == null ? System.getProperty("java.io.tmpdir") : given);
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw FatalException.ofSetting(SCRATCH, folder + " is not a folder that can be written to.");
    }
    return folder;
  }

  @Nullable String text(String key) {
    String value = all.getString(key);
    return value == null || value.isEmpty() ? null : value;
  }
}
