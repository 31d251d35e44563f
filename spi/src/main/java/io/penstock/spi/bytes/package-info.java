/** A growable byte buffer, and searches that read eight bytes at a time. */
@NullMarked
package io.penstock.spi.bytes;

import org.jspecify.annotations.NullMarked;
