/**
 * Examines the first lines of a text file to find its delimiter and header, and to name the flags
 * that an ambiguous file needs.
 */
@NullMarked
package io.penstock.loader.heading;

import org.jspecify.annotations.NullMarked;
