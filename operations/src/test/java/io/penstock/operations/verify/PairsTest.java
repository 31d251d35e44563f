package io.penstock.operations.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PairsTest {
  private record Item(int hash, int table, String cells, boolean addsRow) {
    Buckets.Entry entry() {
      Buckets.Entry entry = new Buckets.Entry();
      entry.hash = hash;
      entry.table = table;
      entry.bytes = ("<" + cells + ">").getBytes(UTF_8);
      entry.from = 1;
      entry.to = entry.bytes.length - 1;
      return entry;
    }
  }

  /** They share a bucket, and most share their first slot too. */
  private static final int[] HASHES = {0, 1 << 9, 1 << 20, -(1 << 9), Integer.MIN_VALUE};

  private final Random random = new Random(1);

  @Test
  void pairsOnlyALoneRowWithALoneChangeThatWroteIt() {
    int pairsSeen = 0;
    for (int round = 0; round < 5000; round++) {
      List<Item> rows = someItems();
      List<Item> changes = someItems();
      Pairs pairs = new Pairs(rows.size(), 0);
      rows.forEach(row -> pairs.addRow(row.entry()));
      changes.forEach(change -> pairs.addChange(change.entry(), change.addsRow()));

      int[] expected = IntStream.of(HASHES).filter(hash -> isPair(hash, rows, changes)).toArray();
      assertThat(IntStream.of(HASHES).filter(pairs::isPaired).toArray())
          .as("rows %s, changes %s", rows, changes)
          .isEqualTo(expected);
      assertThat(pairs.areAllPaired())
          .isEqualTo(rows.size() + changes.size() == 2 * expected.length);
      pairsSeen += expected.length;
    }
    assertThat(pairsSeen).isGreaterThan(100);
  }

  private static boolean isPair(int hash, List<Item> rows, List<Item> changes) {
    List<Item> found = rows.stream().filter(row -> row.hash() == hash).toList();
    return found.size() == 1
        && changes.stream()
            .filter(change -> change.hash() == hash)
            .toList()
            .equals(List.of(new Item(hash, found.get(0).table(), found.get(0).cells(), true)));
  }

  private List<Item> someItems() {
    return Stream.generate(
            () ->
                new Item(
                    HASHES[random.nextInt(HASHES.length)],
                    random.nextInt(8) / 7,
                    List.of("a", "a", "ab", "b").get(random.nextInt(4)),
                    random.nextInt(8) > 0))
        .limit(random.nextInt(6))
        .toList();
  }
}
