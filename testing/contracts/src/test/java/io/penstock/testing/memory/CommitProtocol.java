package io.penstock.testing.memory;

/** The ways in which a store makes rows and offsets durable together. */
public enum CommitProtocol {
  /** Refused rows are undone inside the transaction, as in PostgreSQL. */
  SAVEPOINTS,
  /** Refused rows end the transaction, as in DuckDB. */
  WHOLE_TRANSACTIONS,
  /** Rows cannot be undone, and are visible before their offsets are stored, as in ClickHouse. */
  DEFERRED_WRITES
}
