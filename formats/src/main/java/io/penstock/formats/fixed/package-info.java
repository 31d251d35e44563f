/** Reads fixed-width text. */
@NullMarked
package io.penstock.formats.fixed;

import org.jspecify.annotations.NullMarked;
