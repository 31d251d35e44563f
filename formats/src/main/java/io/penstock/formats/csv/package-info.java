/** Reads and writes delimited text. */
@NullMarked
package io.penstock.formats.csv;

import org.jspecify.annotations.NullMarked;
