/** Exports a folder of Parquet files as a table. */
@NullMarked
package io.penstock.stores.parquet.export;

import org.jspecify.annotations.NullMarked;
