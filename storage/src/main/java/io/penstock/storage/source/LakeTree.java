package io.penstock.storage.source;

import io.penstock.storage.filesystem.Entry;
import io.penstock.storage.filesystem.Storage;
import io.penstock.storage.filesystem.StorageSettings;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An S3 bucket, or HDFS. */
final class LakeTree implements SourceFolder {
  private final Storage storage;

  LakeTree(String root, Access access) {
    requireSecure(root, access);
    storage =
        Storage.open(root + "/", access.settings(), access.timeout(), access.maxConnections());
  }

  static void requireSecure(String url, Access access) {
    access.requireSecure(
        !url.startsWith("hdfs:"),
        "HDFS",
        "Its own encryption is set in Hadoop's files; leave the flag out.");
    // The SDK also takes an endpoint from these.
    Stream.of(
            access.settings().getString(StorageSettings.S3_ENDPOINT),
            System.getenv("AWS_ENDPOINT_URL_S3"),
            System.getenv("AWS_ENDPOINT_URL"))
        .filter(endpoint -> endpoint != null && !endpoint.isEmpty())
        .findFirst()
        .ifPresent(
            endpoint ->
                access.requireSecure(
                    endpoint.startsWith("https:"),
                    "S3's endpoint",
                    "Give one that starts with https://."));
  }

  @Override
  public @Nullable Node find(String path) throws IOException {
    Entry entry = storage.find(relative(path));
    return entry == null ? null : nodeOf(entry);
  }

  @Override
  public List<Node> children(String folder) throws IOException {
    return storage.children(relative(folder)).stream().map(this::nodeOf).toList();
  }

  @Override
  public void close() {
    storage.close();
  }

  private Node nodeOf(Entry entry) {
    String path = "/" + entry.path();
    return new Node(
        path,
        entry.isFolder()
            ? null
            : new SourceFile(
                storage.urlOf(entry.path()),
                path,
                entry.size(),
                versionOf(entry),
                SourceFile.Kind.RANGED,
                new LakeFile(storage, entry.path())));
  }

  private static String relative(String path) {
    return path.replaceAll("^/+|/+$", "");
  }

  /** S3 lists times to the millisecond, but gives those of single objects to the second. */
  private static String versionOf(Entry entry) {
    return entry.size() + "@" + entry.modified().getEpochSecond();
  }

  private record LakeFile(Storage storage, String path) implements SourceFile.Opener {
    @Override
    public InputStream open(long offset, long length) throws IOException {
      return storage.read(path, offset, length);
    }

    @Override
    public String versionNow() throws IOException {
      Entry entry = storage.find(path);
      return entry == null ? "" : versionOf(entry);
    }
  }
}
