package io.penstock.spi.store;

import org.jspecify.annotations.Nullable;

/**
 * The word in a column's comment that says that its type was inferred. It is kept with the column
 * so that every task knows, also after a restart.
 */
public final class InferredMark {
  public static final String WORD = "penstock:inferred";

  private InferredMark() {}

  public static boolean isIn(@Nullable String comment) {
    return comment != null && comment.contains(WORD);
  }

  public static String addTo(@Nullable String comment) {
    return comment == null ? WORD : comment + " " + WORD;
  }

  public static String removeFrom(String comment) {
    return isIn(comment) ? comment.replace(WORD, "").strip() : comment;
  }
}
