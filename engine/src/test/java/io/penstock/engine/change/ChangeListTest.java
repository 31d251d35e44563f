package io.penstock.engine.change;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ChangeListTest {
  /** The keys share long beginnings, and have bytes with and without the sign bit. */
  @Property(seed = "1", tries = 300)
  void sortsByTheUnsignedBytesOfTheKeys(
      @ForAll long seed,
      @ForAll @IntRange(max = 200) int count,
      @ForAll @IntRange(min = 1, max = 30) int longest) {
    Random random = new Random(seed);
    byte[] buffer = new byte[count * longest];
    for (int i = 0; i < buffer.length; i++) {
      buffer[i] = (byte) (random.nextInt(8) == 0 ? 1 + random.nextInt(255) : 1);
    }
    SpanChanges span = new SpanChanges(count);
    span.addOrigin(null, null, buffer, 0);
    ChangeList changes = new ChangeList(span);
    for (int number = 0; number < count; number++) {
      span.start[number] = number * longest;
      span.keyEnd[number] = span.start[number] + 1 + random.nextInt(longest);
      changes.add(span.get(number));
    }
    List<byte[]> expected = keysOf(changes, span, buffer);
    expected.sort(Arrays::compareUnsigned);

    changes.sortByKey();

    assertThat(keysOf(changes, span, buffer)).containsExactlyElementsOf(expected);
  }

  private static List<byte[]> keysOf(ChangeList changes, SpanChanges span, byte[] buffer) {
    List<byte[]> keys = new ArrayList<>();
    for (BufferedChange change : changes) {
      int number = change.number();
      keys.add(Arrays.copyOfRange(buffer, span.start[number], span.keyEnd[number]));
    }
    return keys;
  }
}
