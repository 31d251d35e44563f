/** What a message format implements in order to read or write rows. */
@NullMarked
package io.penstock.spi.format;

import org.jspecify.annotations.NullMarked;
