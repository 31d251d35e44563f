package io.penstock.spi.store.screen;

import java.util.List;
import java.util.Set;

/**
 * All the ways in which a row of a table bears on other rows, and those of its checks that a query
 * can run. Suspended foreign keys are left out.
 *
 * @param table its quoted, full name
 * @param constraints the primary key included, in the order in which the store tests them
 * @param hasOtherChecks whether the store may refuse a row's own values for a reason not listed
 * @param freshColumns those whose default is a new value each time, as from a sequence
 */
public record TableConstraints(
    String table,
    List<Constraint> constraints,
    boolean hasOtherChecks,
    Set<Integer> freshColumns,
    Referrers referrers,
    Limits limits) {
  public TableConstraints(
      String table,
      List<Constraint> constraints,
      boolean hasOtherChecks,
      Set<Integer> freshColumns,
      Referrers referrers) {
    this(table, constraints, hasOtherChecks, freshColumns, referrers, Limits.NONE);
  }

  /**
   * How the store may refuse a row that breaks no constraint.
   *
   * @param indexes the columns of varying length in each index whose entries have a largest size
   * @param safeIndexBytes so many bytes in those columns surely fit in an entry
   * @param partitionColumns those whose values may fit no partition
   */
  public record Limits(
      List<List<Integer>> indexes, int safeIndexBytes, Set<Integer> partitionColumns) {
    public static final Limits NONE = new Limits(List.of(), 0, Set.of());
  }

  /**
   * The foreign keys that point at the table.
   *
   * @param columns all the columns that they refer to, or may if the store cannot see them all
   * @param indirect the tables that refer to a table which a delete here can cascade to
   */
  public record Referrers(Set<Integer> columns, OnDelete onDelete, Set<String> indirect) {
    public static final Referrers NONE = new Referrers(Set.of(), OnDelete.RESTRICTS, Set.of());
  }

  /** The most that deleting a row can do. */
  public enum OnDelete {
    /** It changes no other row, but may be refused. */
    RESTRICTS,
    /** It may delete referring rows, or set their columns to null. */
    CASCADES,
    /** Anything: a cascade may run a trigger or set a default, or the store cannot tell. */
    UNKNOWN
  }
}
