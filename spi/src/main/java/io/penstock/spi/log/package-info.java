/** What a store implements so that the changes in its log can be exported. */
@NullMarked
package io.penstock.spi.log;

import org.jspecify.annotations.NullMarked;
