/** ClickHouse's column types, and how RowBinary encodes their values. */
@NullMarked
package io.penstock.stores.clickhouse.type;

import org.jspecify.annotations.NullMarked;
