/** Exports one snapshot of an Iceberg table. */
@NullMarked
package io.penstock.stores.iceberg.export;

import org.jspecify.annotations.NullMarked;
