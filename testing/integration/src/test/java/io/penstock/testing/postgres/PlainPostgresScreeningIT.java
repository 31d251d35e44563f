package io.penstock.testing.postgres;

/** The same tables with {@code store=jdbc}. */
class PlainPostgresScreeningIT extends ScreeningScenario {
  PlainPostgresScreeningIT() {
    sink.set("store", "jdbc");
  }
}
