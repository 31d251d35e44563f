package io.penstock.storage.filesystem;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.thread.Threads;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.security.UserGroupInformation;

/** A connection to HDFS under the user's Hadoop settings, and the user whom it belongs to. */
record HadoopLogin(FileSystem files, UserGroupInformation user) {
  static HadoopLogin connect(Root root, StorageSettings settings, Duration timeout)
      throws IOException {
    Configuration configuration = configure(settings, timeout);
    UserGroupInformation user = logIn(settings, configuration);
    URI server = URI.create("hdfs://" + root.authority() + "/");
    try {
      // An instance of its own, since closing a cached one would close it for all tasks.
      PrivilegedExceptionAction<FileSystem> open =
          () -> FileSystem.newInstance(server, configuration);
      return new HadoopLogin(user.doAs(open), user);
    } catch (InterruptedException e) {
      throw Threads.interrupted();
    } catch (IllegalArgumentException e) {
      // As for a name that neither the settings nor DNS know, which may pass.
      throw new IOException(e.getMessage(), e);
    }
  }

  static Configuration configure(StorageSettings settings, Duration timeout) {
    Configuration configuration = new HdfsConfiguration();
    configuration.setClassLoader(HadoopLogin.class.getClassLoader());
    Configuration limits = new Configuration(false);
    limits.setLong("ipc.client.rpc-timeout.ms", timeout.toMillis());
    limits.setLong("dfs.client.socket-timeout", timeout.toMillis());
    // Closing a file often asks the NameNode too soon, and by default then sleeps for 400 ms.
    limits.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 12);
    limits.setInt("dfs.client.block.write.locateFollowingBlock.retries", 10);
    configuration.addResource(limits);
    String given = settings.text(StorageSettings.HADOOP_FOLDER);
    String folder = given != null ? given : System.getenv("HADOOP_CONF_DIR");
    List<Path> files =
        folder == null
            ? List.of()
            : Stream.of("core-site.xml", "hdfs-site.xml")
                .map(name -> Path.of(folder, name))
                .filter(Files::isReadable)
                .toList();
    if (given != null && files.isEmpty()) {
      throw FatalException.ofSetting(
          StorageSettings.HADOOP_FOLDER,
          given + " has no core-site.xml or hdfs-site.xml that can be read.");
    }
    files.forEach(
        file ->
            configuration.addResource(
                new org.apache.hadoop.fs.Path(file.toAbsolutePath().toUri())));
    settings
        .all()
        .originalsWithPrefix(StorageSettings.HADOOP_PREFIX)
        .forEach((key, value) -> configuration.set(key, String.valueOf(value)));
    return configuration;
  }

  /** Hadoop keeps one way of authenticating for all, so Kerberos is only ever switched on. */
  private static synchronized UserGroupInformation logIn(
      StorageSettings settings, Configuration configuration) throws IOException {
    boolean kerberos =
        "kerberos".equalsIgnoreCase(configuration.getTrimmed("hadoop.security.authentication"));
    if (kerberos && !UserGroupInformation.isSecurityEnabled()) {
      UserGroupInformation.setConfiguration(configuration);
    }
    String principal = settings.text(StorageSettings.PRINCIPAL);
    String keytab = settings.text(StorageSettings.KEYTAB);
    if (principal == null && keytab == null) {
      return UserGroupInformation.getCurrentUser();
    }
    if (!kerberos) {
      throw FatalException.ofSetting(
          StorageSettings.PRINCIPAL,
          "Hadoop's settings must have hadoop.security.authentication=kerberos.");
    }
    if (principal == null || keytab == null || !Files.isReadable(Path.of(keytab))) {
      throw FatalException.ofSetting(
          StorageSettings.KEYTAB, "Give both a principal and a keytab that can be read.");
    }
    return UserGroupInformation.loginUserFromKeytabAndReturnUGI(principal, keytab);
  }
}
