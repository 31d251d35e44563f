/** Exports from PostgreSQL by binary COPY TO, and inspects the columns that cursors follow. */
@NullMarked
package io.penstock.stores.postgres.export;

import org.jspecify.annotations.NullMarked;
