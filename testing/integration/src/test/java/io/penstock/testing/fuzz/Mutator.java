package io.penstock.testing.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Random;

/** Damages inputs, in ways that a seed fixes. */
final class Mutator {
  static final int LONGEST = 1 << 15;

  /** What the grammars care about, in Latin-1. The last few are extreme integers of Avro. */
  private static final List<String> TOKENS =
      List.of(
          "\"",
          "\\",
          "{",
          "}",
          "[",
          "]",
          ",",
          ":",
          "-",
          "+",
          ".",
          " ",
          "\n",
          "\r",
          "\0",
          "'",
          "\\u0000",
          "\\ud800",
          "\\x",
          "null",
          "true",
          "NaN",
          "infinity",
          " BC",
          "e9999",
          "e-9999",
          "e2147483648",
          "0",
          "99",
          "2147483648",
          "9223372036854775808",
          "24:00:00",
          "\u00ed\u00a0\u0080",
          "\u00f0\u009f\u00a7\u00aa",
          "\u00ff",
          "\u00fe\u00ff\u00ff\u00ff\u000f",
          "\u00ff\u00ff\u00ff\u00ff\u000f",
          "\u0080\u0080\u0080\u0080\u0002",
          "\u00fe" + "\u00ff".repeat(8) + "\u0001",
          "\u00ff".repeat(9) + "\u0001");

  private final Random random;

  Mutator(long seed) {
    random = new Random(seed);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  byte[] mutate(List<byte[]> samples) {
    StringBuilder text = new StringBuilder(new String(pick(samples), ISO_8859_1));
    for (int edits = 1 + Integer.numberOfTrailingZeros(random.nextInt() | 8); edits > 0; edits--) {
      int from = random.nextInt(text.length() + 1);
      int to = Math.min(text.length(), from + random.nextInt(1 << random.nextInt(5)));
      text.replace(from, to, replacement(text.substring(from, to), samples));
      text.setLength(Math.min(LONGEST, random.nextInt(30) == 0 ? from : text.length()));
    }
    return text.toString().getBytes(ISO_8859_1);
  }

  private String replacement(String piece, List<byte[]> samples) {
    return switch (random.nextInt(8)) {
      case 0 -> "";
      case 1 -> Character.toString(random.nextInt(256));
      case 2 -> Integer.toString(random.nextInt(10)).repeat(piece.length());
      case 3 -> piece.repeat(1 << random.nextInt(random.nextInt(8) == 0 ? 13 : 3));
      case 4 -> {
        String other = new String(pick(samples), ISO_8859_1);
        yield other.substring(random.nextInt(other.length() + 1));
      }
      // What follows keeps its place, as it must where a file has offsets.
      case 5 -> (pick(TOKENS) + piece).substring(0, piece.length());
      default -> pick(TOKENS);
    };
  }
}
