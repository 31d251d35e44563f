/**
 * Converts a value to its column's type exactly, or rejects it. Each conversion is written once for
 * all formats and stores, and works in place.
 */
@NullMarked
package io.penstock.engine.convert;

import org.jspecify.annotations.NullMarked;
