/**
 * Takes rows from a nested member of a message, and flattens nested objects into columns, for any
 * format.
 */
@NullMarked
package io.penstock.spi.format.nested;

import org.jspecify.annotations.NullMarked;
