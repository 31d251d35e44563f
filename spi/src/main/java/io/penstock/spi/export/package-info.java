/** What a store implements so that its tables can be exported. */
@NullMarked
package io.penstock.spi.export;

import org.jspecify.annotations.NullMarked;
