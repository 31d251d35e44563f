package io.penstock.spi.row;

import java.util.function.Predicate;

/**
 * The fields of a schemaless row that are not in its shape. Each new shape costs a new plan, so a
 * reader may keep new names here until the row's consumer asks for them.
 */
public interface ExtraFields {
  int size();

  String name(int index);

  Value value(int index);

  /** Moves the fields whose names pass the test into the row's shape. */
  void addToShape(Predicate<String> isNeeded);
}
