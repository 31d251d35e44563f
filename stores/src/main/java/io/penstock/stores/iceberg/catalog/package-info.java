/** Opens the catalog and the storage behind it, and tells their outages from their refusals. */
@NullMarked
package io.penstock.stores.iceberg.catalog;

import org.jspecify.annotations.NullMarked;
