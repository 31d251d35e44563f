package io.penstock.storage.filesystem;

import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import java.nio.file.Files;
import java.nio.file.Path;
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
            "The URL of a store that speaks S3's protocol; by default Amazon's.")
        .add(
            S3_REGION,
            ConfigDef.Type.STRING,
            null,
            "By default the AWS SDK looks for it; with an endpoint it is `us-east-1`.")
        .add(
            S3_PATH_STYLE,
            ConfigDef.Type.BOOLEAN,
            null,
            "Puts the bucket in the path instead of the host name. By default it is on if there is an endpoint.")
        .add(
            S3_KEY_ID,
            ConfigDef.Type.STRING,
            null,
            "An access key. Without one, the AWS SDK's standard chain finds the credentials.")
        .add(S3_SECRET, ConfigDef.Type.PASSWORD, null, "That key's secret.")
        .add(
            HADOOP_FOLDER,
            ConfigDef.Type.STRING,
            null,
            "The folder of `core-site.xml` and `hdfs-site.xml`; by default `HADOOP_CONF_DIR`. `hadoop.<key>` sets any key over them.")
        .add(
            PRINCIPAL,
            ConfigDef.Type.STRING,
            null,
            "The Kerberos principal to log in as. Without one, Hadoop uses the ticket cache.")
        .add(KEYTAB, ConfigDef.Type.STRING, null, "The path of that principal's keytab.")
        .add(
            SCRATCH,
            ConfigDef.Type.STRING,
            null,
            "A local folder for parts on their way to S3, and for rows of partitions that memory has no room for; by default `java.io.tmpdir`.");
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
