/**
 * The benchmark command, bin/bench. Each {@code Scenario} has cases that run one after another on
 * the same servers. Every load is checked against its input before its rate counts.
 */
@NullMarked
package io.penstock.benchmarks;

import org.jspecify.annotations.NullMarked;
