/**
 * The optional history table, which gets a row for each commit. It is written on a connection of
 * its own.
 */
@NullMarked
package io.penstock.engine.history;

import org.jspecify.annotations.NullMarked;
