package io.penstock.spi.type;

/** The families of {@link DataType}. */
public enum TypeKind {
  BOOLEAN,
  INT,
  UINT,
  FLOAT32,
  FLOAT64,
  DECIMAL,
  TEXT,
  BYTES,
  DATE,
  TIME,
  /** A wall-clock date and time, in no zone. */
  TIMESTAMP,
  /** A point on the time line. */
  INSTANT,
  INTERVAL,
  UUID,
  JSON,
  ENUM,
  LIST,
  /** A list that may also nest, to any rectangular shape, as SQL arrays do. */
  ARRAY,
  MAP,
  STRUCT
}
