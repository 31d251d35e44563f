package io.penstock.loader.input;

/**
 * One of several equal parts of a load.
 *
 * @param number from 1
 */
public record Shard(int number, int of) {
  public static final Shard ALL = new Shard(1, 1);
  public static final int MOST = 999;

  private static final int STRIPE_RECORDS = 1024;

  /** Tells its positions from those of other parts, and of other divisions. */
  public int partition() {
    return of == 1 ? 0 : of * (MOST + 1) + number;
  }

  /** Whether a stored position belongs to a division into another number of parts. */
  public static boolean areOfOneDivision(int partition, int other) {
    return partition / (MOST + 1) == other / (MOST + 1);
  }

  public boolean takes(long item) {
    return Math.floorMod(item, of) == number - 1;
  }

  /** The seed spreads files that are shorter than a stripe. */
  public boolean takesRecord(long index, int seed) {
    return of == 1 || takes(index / STRIPE_RECORDS + seed);
  }
}
