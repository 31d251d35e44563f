/** ClickHouse's HTTP interface, its framing of compressed data, and its errors. */
@NullMarked
package io.penstock.stores.clickhouse.http;

import org.jspecify.annotations.NullMarked;
