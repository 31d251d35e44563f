package io.penstock.spi.row;

/** What a {@link Value} holds, and so which of its accessors apply. */
public enum ValueKind {
  /** The record has no such field, so the column's default applies. */
  ABSENT,
  NULL,
  /** {@code asBoolean}. */
  BOOLEAN,
  /** {@code asLong}. */
  LONG,
  /** {@code asDouble}, which holds the float exactly. */
  FLOAT,
  /** {@code asDouble}. */
  DOUBLE,
  /** {@code asLong} unscaled, and {@code scale}. */
  DECIMAL,
  /** {@code asBigDecimal}: an integer or decimal whose unscaled value a long cannot hold. */
  BIG_DECIMAL,
  /** The slice: a JSON number, left as text until the column says how to read it. */
  NUMBER,
  /** The slice: UTF-8, not yet checked. */
  TEXT,
  /** The slice. */
  BYTES,
  /** The slice: a JSON document in UTF-8. */
  JSON,
  /** {@code asLong} days since 1970-01-01, proleptic Gregorian; may be infinite. */
  DATE,
  /** {@code asLong} nanoseconds since midnight. */
  TIME,
  /**
   * {@code asLong} wall-clock seconds since 1970-01-01T00:00, and {@code nanos}; may be infinite.
   */
  TIMESTAMP,
  /** {@code asLong} seconds since the epoch, and {@code nanos}; may be infinite. */
  INSTANT,
  /** {@code months}, {@code days} and {@code asLong} microseconds. */
  INTERVAL,
  /** {@code high} and {@code asLong}: the upper and lower 64 bits. */
  UUID,
  /** The children. */
  LIST,
  /** The children, alternating key and value. Nested records and JSON objects are maps too. */
  MAP
}
