package io.penstock.storage.filesystem;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.spi.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderCaseTest {
  @Test
  void refusesOnlyAFolderThatExistsInAnotherCase(@TempDir Path lake) throws IOException {
    Files.createDirectories(lake.resolve("t/country=NO/day=1"));
    ConfigDef definition = new ConfigDef();
    StorageSettings.define(definition);
    try (Storage storage =
        Storage.open(
            "file://" + lake, new Settings(definition, Map.of()), Duration.ofMinutes(1), 1)) {
      FolderCase.requireExact(storage, "t/country=NO/day=1/a.parquet");

      assertThatThrownBy(() -> FolderCase.requireExact(storage, "t/country=no/day=1/a.parquet"))
          .hasMessageContainingAll("/t/country=", "only in case");
    }
  }
}
