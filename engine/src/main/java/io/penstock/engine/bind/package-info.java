/**
 * Matches a record's fields to a table's columns and writes its rows. The matching is done once for
 * each shape of record, so the row loop looks up no names. This package also finds the columns that
 * a table lacks or must widen.
 */
@NullMarked
package io.penstock.engine.bind;

import org.jspecify.annotations.NullMarked;
