/**
 * Exactly-once delivery. Each table holds the positions of its own rows. A state table lists each
 * source's tables, and holds its epoch.
 */
@NullMarked
package io.penstock.stores.iceberg.offsets;

import org.jspecify.annotations.NullMarked;
