package io.penstock.testing.contract;

import io.penstock.testing.driver.Effort;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The conditions that decide on which stores a test of a contract runs. */
final class TestScope {
  private TestScope() {}

  /** Contracts run on real stores in classes named {@code *IT}, and in memory in all others. */
  static boolean isInMemory(ExtensionContext context) {
    return !context.getRequiredTestClass().getSimpleName().endsWith("IT")
        && context.getEnclosingTestClasses().stream()
            .noneMatch(type -> type.getSimpleName().endsWith("IT"));
  }

  static boolean isInMemoryOrLong(ExtensionContext context) {
    return Effort.LONG || isInMemory(context);
  }
}
