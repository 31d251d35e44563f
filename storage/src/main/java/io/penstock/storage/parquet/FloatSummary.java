package io.penstock.storage.parquet;

/** What a column of floats holds in a whole file. Parquet's own bounds are lost to a NaN. */
public final class FloatSummary {
  private long nans;
  private double least = Double.POSITIVE_INFINITY;
  private double greatest = Double.NEGATIVE_INFINITY;

  void add(long moreNans, double pageLeast, double pageGreatest) {
    nans += moreNans;
    least = Math.min(least, pageLeast);
    greatest = Math.max(greatest, pageGreatest);
  }

  public long nans() {
    return nans;
  }

  /** Whether any value is not NaN. Only then are there bounds. */
  public boolean hasNumbers() {
    return least <= greatest;
  }

  public double least() {
    return least;
  }

  public double greatest() {
    return greatest;
  }
}
