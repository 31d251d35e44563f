/**
 * The options, console output and report of {@code penstock load} and {@code penstock tune}. The
 * work itself is in {@code io.penstock.loader}.
 */
@NullMarked
package io.penstock.cli.load;

import org.jspecify.annotations.NullMarked;
