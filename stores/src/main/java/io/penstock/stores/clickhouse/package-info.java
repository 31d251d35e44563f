/**
 * The ClickHouse store. It sends compressed RowBinary over HTTP, and applies changes by appending
 * versioned rows.
 */
@NullMarked
package io.penstock.stores.clickhouse;

import org.jspecify.annotations.NullMarked;
