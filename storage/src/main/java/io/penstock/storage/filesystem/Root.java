package io.penstock.storage.filesystem;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.StoreSettings;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A storage's URL in parts.
 *
 * @param path empty, or with a slash at its start and none at its end
 */
record Root(String scheme, String authority, String path) {
  private static final Pattern URL =
      Pattern.compile("(file|s3a?|hdfs):(?://([\\w.:\\[\\]-]*))?+(/.*?)??/*", Pattern.DOTALL);

  static Root parse(String url) {
    Matcher parts = URL.matcher(url);
    if (parts.matches()) {
      Root root =
          new Root(
              parts.group(1),
              Objects.requireNonNullElse(parts.group(2), ""),
              Objects.requireNonNullElse(parts.group(3), ""));
      if (root.scheme.equals("hdfs") || root.authority.isEmpty() == root.scheme.equals("file")) {
        return root;
      }
    }
    throw FatalException.ofSetting(
        StoreSettings.URL,
        "Write the URL as file:///folder, s3://bucket/folder or hdfs://namenode/folder, with no credentials in it.");
  }

  String absolute(String relative) {
    return relative.isEmpty() && !path.isEmpty() ? path : path + "/" + relative;
  }

  String urlOf(String relative) {
    return scheme + "://" + authority + absolute(relative);
  }
}
