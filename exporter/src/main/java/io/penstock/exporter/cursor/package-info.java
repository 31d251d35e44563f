/** Decides how far an incremental export may read without passing a row that could still commit. */
@NullMarked
package io.penstock.exporter.cursor;

import org.jspecify.annotations.NullMarked;
