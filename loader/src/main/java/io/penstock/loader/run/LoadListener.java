package io.penstock.loader.run;

/** Hears how a load is going. */
public interface LoadListener {
  /** Something that the user should know. Any thread may call it. */
  void note(String text);

  /** A row that no rejects file takes. */
  default void rejected(String description) {}

  /** Words a reason for the user. */
  default String explain(String reason) {
    return reason;
  }

  /**
   * Called often.
   *
   * @param totalBytes negative if that is not known
   */
  default void progress(long records, long readBytes, long totalBytes) {}
}
