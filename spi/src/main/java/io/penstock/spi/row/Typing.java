package io.penstock.spi.row;

/** Where a field's values get their types, which decides what a text in it may stand for. */
public enum Typing {
  /** From nowhere, as in CSV: a text may spell a number, a boolean or a document. */
  NONE,
  /** From each value, as in JSON with no schema: a text is a string. */
  VALUES,
  /** From a schema, which often has no type for a document but a string. */
  SCHEMA
}
