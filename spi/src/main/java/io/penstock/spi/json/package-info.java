/**
 * Reads and writes JSON text straight from and to bytes. Formats, conversions and stores all use
 * it.
 */
@NullMarked
package io.penstock.spi.json;

import org.jspecify.annotations.NullMarked;
