/**
 * The Apache Iceberg store. It writes Parquet files, and commits them with the positions in one
 * snapshot of each table.
 */
@NullMarked
package io.penstock.stores.iceberg;

import org.jspecify.annotations.NullMarked;
