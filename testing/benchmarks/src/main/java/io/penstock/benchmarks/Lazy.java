package io.penstock.benchmarks;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Something costly, such as a server, that is made when a case first needs it. */
public final class Lazy<T> implements Supplier<T> {
  private final Supplier<T> maker;
  private @Nullable T made;

  public Lazy(Supplier<T> maker) {
    this.maker = maker;
  }

  @Override
  public T get() {
    if (made == null) {
      made = maker.get();
    }
    return made;
  }
}
