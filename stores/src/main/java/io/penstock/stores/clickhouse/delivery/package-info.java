/**
 * Exactly-once delivery without transactions. Each insert is logged first and sent under a
 * deduplication token, so that a successor can safely send it again.
 */
@NullMarked
package io.penstock.stores.clickhouse.delivery;

import org.jspecify.annotations.NullMarked;
