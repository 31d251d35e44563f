package io.penstock.testing.driver;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Marks a driven test that reads or changes the state of the whole JVM, so that no other runs
 * beside it. JUnit's own locks would make every test of its contract run alone.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface RunsAlone {
  /** Registered by the base classes of driven tests. */
  final class Extension implements BeforeEachCallback, AfterEachCallback {
    private static final ReadWriteLock JVM = new ReentrantReadWriteLock(true);

    @Override
    public void beforeEach(ExtensionContext context) {
      lockFor(context).lock();
    }

    @Override
    public void afterEach(ExtensionContext context) {
      lockFor(context).unlock();
    }

    private static Lock lockFor(ExtensionContext context) {
      return context.getRequiredTestMethod().isAnnotationPresent(RunsAlone.class)
          ? JVM.writeLock()
          : JVM.readLock();
    }
  }
}
