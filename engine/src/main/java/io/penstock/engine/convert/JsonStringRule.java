package io.penstock.engine.convert;

/** The values of {@code json.strings}: what a text means in a JSON column. */
enum JsonStringRule {
  /** It spells a document if its source has no other way to send one. */
  AUTO,
  KEEP,
  PARSE;

  boolean parses(boolean sourceSpellsDocuments) {
    return this == PARSE || (this == AUTO && sourceSpellsDocuments);
  }
}
