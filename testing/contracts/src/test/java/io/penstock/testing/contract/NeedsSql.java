package io.penstock.testing.contract;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.DisabledIf;

/** Marks a test that passes the user's SQL to the store, which the in-memory store cannot run. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@DisabledIf(
    value = "io.penstock.testing.contract.TestScope#isInMemory",
    disabledReason = "The in-memory store has no SQL")
public @interface NeedsSql {}
