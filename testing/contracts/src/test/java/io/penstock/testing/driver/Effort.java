package io.penstock.testing.driver;

/** How much work the tests do. */
public final class Effort {
  /** Whether {@code -Dlong} asks for more rounds and rows than it takes to show each behaviour. */
  public static final boolean LONG = Boolean.getBoolean("long");

  private Effort() {}
}
