package io.penstock.testing.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.storage.filesystem.Entry;
import io.penstock.storage.filesystem.StagedFile;
import io.penstock.storage.filesystem.Storage;
import io.penstock.testing.servers.Lake;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the store and the loader count on, on each kind of storage. */
class StorageIT {
  private static final byte[] DIGITS = "0123456789".getBytes(UTF_8);

  @ParameterizedTest
  @EnumSource
  void listsAndReadsRanges(Lake.Kind kind) throws IOException {
    try (Storage storage = kind.newLake().open()) {
      assertThat(storage.children("")).isEmpty();
      for (String path : List.of("a/x=%2F +1/f", "a/g", "a/_hidden/h", "ab")) {
        assertThat(storage.putIfAbsent(path, DIGITS)).isTrue();
      }

      assertThat(storage.children("a"))
          .extracting(Entry::path)
          .containsExactlyInAnyOrder("a/x=%2F +1", "a/g", "a/_hidden");
      assertThat(storage.visibleFiles("a"))
          .extracting(Entry::path)
          .containsExactlyInAnyOrder("a/x=%2F +1/f", "a/g");
      assertThat(storage.find("a").isFolder()).isTrue();
      assertThat(storage.find("ab").size()).isEqualTo(10);
      assertThat(storage.find("abc")).isNull();
      assertThat(storage.readAll("abc")).isNull();
      assertThat(storage.read("ab", 2, 3)).hasContent("234");
      assertThat(storage.read("ab", 8, 5)).hasContent("89");
      assertThat(storage.read("ab", 11, 5)).isEmpty();
      assertThat(storage.read("ab", 7, Long.MAX_VALUE)).hasContent("789");
    }
  }

  @ParameterizedTest
  @EnumSource
  void keepsTheFirstOfTwoPuts(Lake.Kind kind) throws IOException {
    try (Storage storage = kind.newLake().open()) {
      assertThat(storage.putIfAbsent("f", DIGITS)).isTrue();
      assertThat(storage.putIfAbsent("f", new byte[1])).isFalse();

      assertThat(storage.readAll("f")).isEqualTo(DIGITS);
      assertThat(storage.children("")).hasSize(1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void showsAStagedFileOnlyOnceItIsPublished(Lake.Kind kind) throws IOException {
    byte[] content = new byte[17 << 20];
    new Random(1).nextBytes(content);
    try (Storage storage = kind.newLake().open()) {
      StagedFile file = storage.stage("_staged/1", "t/f");
      file.stream().write(content, 0, content.length - 5);
      file.stream().write(content, content.length - 5, 5);
      List<String> receipt = file.finish();
      assertThat(storage.visibleFiles("")).isEmpty();

      assertThat(storage.publish("_staged/1", "t/f", receipt)).isTrue();
      assertThat(Arrays.equals(storage.readAll("t/f"), content)).isTrue();

      storage.delete("t/f");
      assertThat(storage.publish("_staged/1", "t/f", receipt)).isFalse();
      assertThat(storage.visibleFiles("")).as("after a late publisher").isEmpty();
      assertThat(storage.children("_staged")).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void cannotPublishWhatWasDiscarded(Lake.Kind kind) throws IOException {
    try (Storage storage = kind.newLake().open()) {
      StagedFile file = storage.stage("_staged/1", "t/f");
      file.stream().write(DIGITS);
      List<String> receipt = file.finish();

      storage.discard("_staged/1");

      assertThat(storage.children("_staged")).isEmpty();
      assertThat(storage.publish("_staged/1", "t/f", receipt)).isFalse();
      assertThat(storage.visibleFiles("")).isEmpty();
    }
  }
}
