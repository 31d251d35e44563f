package io.penstock.testing.contract;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIf;

/**
 * Marks a test, or a nested class of them, that asks nothing of a store that other tests do not. It
 * runs in memory, and on the real stores only under {@code -Dlong}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@EnabledIf(
    value = "io.penstock.testing.contract.TestScope#isInMemoryOrLong",
    disabledReason = "It runs in memory, and here under -Dlong")
public @interface EngineOnly {}
