/**
 * Conversions to integer, decimal and floating-point columns, and the styles in which text writes
 * numbers.
 */
@NullMarked
package io.penstock.engine.convert.number;

import org.jspecify.annotations.NullMarked;
