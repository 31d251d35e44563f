/** Exports ClickHouse's tables and queries as compressed RowBinary. */
@NullMarked
package io.penstock.stores.clickhouse.export;

import org.jspecify.annotations.NullMarked;
