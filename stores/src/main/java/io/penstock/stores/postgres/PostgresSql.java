package io.penstock.stores.postgres;

/** SQL text that is particular to PostgreSQL. */
final class PostgresSql {
  private PostgresSql() {}

  /** Quotes the body with a tag that no name in it can spell. */
  static String anonymousBlock(String body) {
    String tag = "$body$";
    for (int attempt = 0; body.contains(tag); attempt++) {
      tag = "$body" + attempt + "$";
    }
    return "DO " + tag + "\n" + body + "\n" + tag;
  }

  /** Runs all the statements, or none if one of them raises this condition. */
  static String unless(String condition, String statements) {
    return anonymousBlock("BEGIN " + statements + "; EXCEPTION WHEN " + condition + " THEN END");
  }
}
