package io.penstock.formats.copy;

/** Whose text it is. The servers write nearly the same, so it seldom has to be said. */
public enum CopyDialect {
  /** Reads what either writes, and rejects what they would read differently. */
  AUTO,
  POSTGRESQL,
  MYSQL
}
