/** Searches for the fastest settings by loading a sample into a scratch table again and again. */
@NullMarked
package io.penstock.loader.tune;

import org.jspecify.annotations.NullMarked;
