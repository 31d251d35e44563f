/**
 * The Parquet store. It writes files in Hive's layout where readers do not look, and publishes them
 * once their manifest is committed.
 */
@NullMarked
package io.penstock.stores.parquet;

import org.jspecify.annotations.NullMarked;
