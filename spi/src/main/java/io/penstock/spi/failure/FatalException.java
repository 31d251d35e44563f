package io.penstock.spi.failure;

import org.jspecify.annotations.Nullable;

/**
 * Something that only the user can fix. The message gives the cause and the remedy. One that quotes
 * a record's value or a server's error must be a {@link Reason}.
 */
public final class FatalException extends PenstockException {
  private final @Nullable String setting;
  private final boolean blamesColumns;

  public FatalException(String message) {
    this(message, null);
  }

  public FatalException(String message, @Nullable Throwable cause) {
    this(Reason.plain(message), cause);
  }

  public FatalException(Reason message) {
    this(message, null);
  }

  public FatalException(Reason message, @Nullable Throwable cause) {
    this(null, message, cause, false);
  }

  private FatalException(
      @Nullable String setting, Reason message, @Nullable Throwable cause, boolean blamesColumns) {
    super(message, cause, true);
    this.blamesColumns = blamesColumns;
    this.setting = setting;
  }

  /** A failure that validation shows on the given key. */
  public static FatalException ofSetting(String setting, String message) {
    return new FatalException(setting, Reason.plain(message), null, false);
  }

  /** The store's refusal of columns for their number, their names or their total size. */
  public static FatalException ofColumns(Reason message, @Nullable Throwable cause) {
    return new FatalException(null, message, cause, true);
  }

  /**
   * Whether other columns would have done, so that only the records that need these are at fault.
   */
  public boolean blamesColumns() {
    return blamesColumns || (getCause() instanceof FatalException cause && cause.blamesColumns());
  }

  public @Nullable String setting() {
    return setting;
  }

  /** The same failure with its setting before its message, for where no key is shown beside it. */
  public FatalException withSettingNamed() {
    if (setting == null) {
      return this;
    }
    FatalException named =
        new FatalException(explanation().map(why -> setting + ": " + why), getCause());
    named.setStackTrace(getStackTrace());
    return named;
  }
}
