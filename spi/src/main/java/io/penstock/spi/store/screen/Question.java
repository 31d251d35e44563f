package io.penstock.spi.store.screen;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Asks which rows of a {@link Probe} are in some relation to a constraint. A row with a null in the
 * columns of a unique or foreign key is never among them.
 *
 * @param parent the probe of the referenced table, for {@link Kind#STORED_PARENT}
 * @param answers filled in by the store: the {@code n} of each such row, and the number that the
 *     kind names
 */
public record Question(
    Kind kind, Constraint constraint, @Nullable Probe parent, Map<Integer, Integer> answers) {
  /** The answer that names no key. */
  public static final int NONE = -1;

  /**
   * Stands for a row among the answers to {@link Kind#FAILS} if a write may refuse other rows too.
   */
  public static final int INCOMPLETE = -1;

  /** What is asked. */
  public enum Kind {
    /** The check is false. The answer is 0. */
    FAILS,
    /**
     * A row with another {@code k} has an equal unique value. The answer is the least {@code n} of
     * the rows with that value.
     */
    SHARED,
    /**
     * A stored row with another key has the unique value. The answer is the {@code k} of that key,
     * or {@link #NONE} if the probe lacks it.
     */
    TAKEN,
    /**
     * No stored row is its parent. The answer is 1 if the stored row with its key has the same
     * reference, and otherwise 0.
     */
    ORPHAN,
    /**
     * The stored row with its key has a value in these columns that it would change. The answer is
     * 0.
     */
    ALTERS,
    /**
     * The stored row with its key refers to a key of the parent's probe, whose {@code k} is the
     * answer.
     */
    STORED_PARENT
  }

  public Question(Kind kind, Constraint constraint, @Nullable Probe parent) {
    this(kind, constraint, parent, new HashMap<>());
  }
}
