package io.penstock.spi.type;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Finds names as people and programs spell them: {@code userId}, {@code user-id} and {@code User
 * ID} all find {@code user_id}, unless another name matches better. It is immutable.
 */
public final class NameMatcher {
  public static final int NONE = -1;

  private static final Pattern WORD_START =
      Pattern.compile(
          "(?<=[\\p{Ll}\\p{N}])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}(?!s(?!\\p{Ll}))\\p{Ll})");
  private static final Pattern WORD_GAP = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");

  private final List<String> names;
  private final Map<String, List<Integer>> byLooseName = new HashMap<>();

  public NameMatcher(List<String> names) {
    this.names = List.copyOf(names);
    for (int i = 0; i < names.size(); i++) {
      byLooseName.computeIfAbsent(loosen(names.get(i)), name -> new ArrayList<>()).add(i);
    }
  }

  /**
   * The index of exactly this name, else of all that differ from it only in case, else of the one
   * that differs in separators too. If several do that, only one with the same words counts.
   */
  public List<Integer> bestMatches(String name) {
    List<Integer> similar = byLooseName.get(loosen(name));
    if (similar == null) {
      return List.of();
    }
    List<Integer> best = filter(similar, name::equals);
    if (best.isEmpty()) {
      best = filter(similar, name::equalsIgnoreCase);
    }
    if (!best.isEmpty()) {
      return best;
    }
    best =
        similar.size() == 1
            ? List.copyOf(similar)
            : filter(similar, other -> snakeCase(other).equals(snakeCase(name)));
    return best.size() == 1 ? best : List.of();
  }

  /** The index of the one best match, or {@link #NONE}. */
  public int indexOf(String name) {
    List<Integer> best = bestMatches(name);
    return best.size() == 1 ? best.get(0) : NONE;
  }

  /** The name without case, spaces, underscores and dashes, unless it has nothing else. */
  public static String loosen(String name) {
    String normal = Normalizer.normalize(name, Normalizer.Form.NFKC);
    StringBuilder kept = new StringBuilder(normal.length());
    for (int i = 0; i < normal.length(); i++) {
      char next = normal.charAt(i);
      if (next != '_' && next != '-' && !Character.isWhitespace(next)) {
        kept.append(next);
      }
    }
    return kept.isEmpty() ? name : kept.toString().toLowerCase(Locale.ROOT);
  }

  /**
   * Whether two names are spellings of one, so that either may replace the other. Leading
   * underscores count here, because {@code _id} is rarely the same thing as an {@code id} beside
   * it.
   */
  public static boolean areSpellingsOfOneName(String one, String other) {
    return leadingUnderscores(one) == leadingUnderscores(other)
        && loosen(one).equals(loosen(other));
  }

  /** The name's words in lower case, joined by underscores. Leading underscores stay. */
  public static String snakeCase(String name) {
    String spaced = WORD_START.matcher(name).replaceAll(" ");
    String words = WORD_GAP.matcher(spaced).replaceAll(" ").strip();
    return words.isEmpty()
        ? name
        : "_".repeat(leadingUnderscores(name)) + words.replace(' ', '_').toLowerCase(Locale.ROOT);
  }

  private static int leadingUnderscores(String name) {
    int count = 0;
    while (count < name.length() && name.charAt(count) == '_') {
      count++;
    }
    return count;
  }

  private List<Integer> filter(List<Integer> indexes, Predicate<String> test) {
    return indexes.stream().filter(index -> test.test(names.get(index))).toList();
  }

  /** The form in which names that differ only in case are equal. */
  public static String foldCase(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
