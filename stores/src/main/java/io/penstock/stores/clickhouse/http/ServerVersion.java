package io.penstock.stores.clickhouse.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.StoreSettings;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns away servers that deduplicate by other rules, or lack the formats that are used. */
public final class ServerVersion {
  private static final int[] OLDEST = {26, 7};

  private ServerVersion() {}

  public static void require(ClickHouseHttp http) {
    String version;
    // With no settings, of which an old server would refuse the ones that it does not know.
    try (InputStream answer = http.open("SELECT version() FORMAT TSV", Map.of())) {
      version = new String(answer.readNBytes(40), UTF_8).strip();
    } catch (IOException e) {
      throw http.failure(e);
    }
    Matcher parts = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})\\.").matcher(version);
    if (!parts.lookingAt()) {
      throw FatalException.ofSetting(
          StoreSettings.URL, "The server does not answer as ClickHouse does.");
    }
    if (Arrays.compare(
            new int[] {Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2))}, OLDEST)
        < 0) {
      throw FatalException.ofSetting(
          StoreSettings.URL,
          "The server is ClickHouse %s; %d.%d or later is needed."
              .formatted(version, OLDEST[0], OLDEST[1]));
    }
  }
}
