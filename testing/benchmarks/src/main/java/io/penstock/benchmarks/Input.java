package io.penstock.benchmarks;

/** The form in which a sink gets the events. */
public enum Input {
  /** The bytes of Avro messages in Confluent's wire format. */
  AVRO,
  /** The same messages, turned into Structs by a converter. */
  STRUCTS,
  /** The bytes of JSON objects. */
  JSON,
  /** The bytes of CSV lines; of shapes only. */
  CSV
}
