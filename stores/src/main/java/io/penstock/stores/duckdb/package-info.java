/**
 * The DuckDB store, which runs in the same process and loads through the appender. It exports
 * tables too.
 */
@NullMarked
package io.penstock.stores.duckdb;

import org.jspecify.annotations.NullMarked;
