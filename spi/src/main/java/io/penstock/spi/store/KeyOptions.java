package io.penstock.spi.store;

import org.jspecify.annotations.Nullable;

/**
 * How a table's rows are to be changed by key.
 *
 * @param versionColumn the column whose values order a key's changes; null if their offsets do
 * @param suspendsForeignKeys whether the store must suspend the table's foreign keys, or refuse to
 *     describe a table that has any
 */
public record KeyOptions(
    boolean deletes, @Nullable String versionColumn, boolean suspendsForeignKeys) {}
