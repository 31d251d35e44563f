package io.penstock.spi.failure;

import org.jspecify.annotations.Nullable;

/**
 * Something that may pass: a lost connection, a deadlock, a full disk, a registry that is down, or
 * a claim by another writer. Uncommitted work is dropped and read again; no row is rejected.
 */
public final class OutageException extends PenstockException {
  public OutageException(String message) {
    this(message, null);
  }

  public OutageException(String message, @Nullable Throwable cause) {
    this(Reason.plain(message), cause);
  }

  /** For a message that quotes a record's value or a server's error. */
  public OutageException(Reason message, @Nullable Throwable cause) {
    super(message, cause, true);
  }
}
