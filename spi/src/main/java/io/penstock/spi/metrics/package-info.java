/**
 * Counts and timings of a load or an export, their JMX beans, and warnings about values that were
 * changed.
 */
@NullMarked
package io.penstock.spi.metrics;

import org.jspecify.annotations.NullMarked;
