/**
 * Turns a record's key, value, headers and coordinates into rows, and chooses their table and
 * operation.
 */
@NullMarked
package io.penstock.engine.record;

import org.jspecify.annotations.NullMarked;
