/** Finds where records end in a stream of text, so that several threads can parse one file. */
@NullMarked
package io.penstock.loader.split;

import org.jspecify.annotations.NullMarked;
