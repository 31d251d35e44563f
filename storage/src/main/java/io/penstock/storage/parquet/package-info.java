/** Reads any Parquet file into rows, and writes Parquet files from them. */
@NullMarked
package io.penstock.storage.parquet;

import org.jspecify.annotations.NullMarked;
