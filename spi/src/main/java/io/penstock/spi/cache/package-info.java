/** A bounded cache, so that no input can make plans and names grow without limit. */
@NullMarked
package io.penstock.spi.cache;

import org.jspecify.annotations.NullMarked;
