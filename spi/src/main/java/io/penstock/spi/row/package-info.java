/**
 * The reusable row that formats fill and stores encode. Its values are primitives or slices of the
 * message, so most rows allocate nothing.
 */
@NullMarked
package io.penstock.spi.row;

import org.jspecify.annotations.NullMarked;
