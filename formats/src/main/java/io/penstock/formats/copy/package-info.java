/** Reads the backslash-escaped text of PostgreSQL's COPY and MySQL's INTO OUTFILE. */
@NullMarked
package io.penstock.formats.copy;

import org.jspecify.annotations.NullMarked;
