package io.penstock.engine.change;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ValueIndexTest {
  /** Bytes of two kinds make many values that are equal, or that are the start of another. */
  @Property(seed = "1", tries = 300)
  void answersAsAMapDoes(
      @ForAll long seed,
      @ForAll @IntRange(max = 300) int count,
      @ForAll @IntRange(min = 1, max = 24) int longest) {
    Random random = new Random(seed);
    ValueIndex index = new ValueIndex(count);
    Map<ByteBuffer, Integer> expected = new HashMap<>();
    for (int number = 0; number < count; number++) {
      int from = random.nextInt(3);
      int length = random.nextInt(longest + 1);
      byte[] bytes = new byte[from + length + random.nextInt(3)];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) -random.nextInt(2);
      }
      ByteBuffer value = ByteBuffer.wrap(bytes, from, length);
      expected.putIfAbsent(value, number);

      assertThat(index.putIfAbsent(bytes, from, from + length, number))
          .isEqualTo(expected.get(value));
    }
  }
}
