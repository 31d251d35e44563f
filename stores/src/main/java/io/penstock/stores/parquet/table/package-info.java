/** A Parquet table: its stored definition, its folder and its partitions. */
@NullMarked
package io.penstock.stores.parquet.table;

import org.jspecify.annotations.NullMarked;
