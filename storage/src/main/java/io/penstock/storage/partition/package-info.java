/**
 * Sorts rows into the partitions of their tables, and writes them to Parquet files within a limit
 * on memory. The stores that commit files share it.
 */
@NullMarked
package io.penstock.storage.partition;

import org.jspecify.annotations.NullMarked;
