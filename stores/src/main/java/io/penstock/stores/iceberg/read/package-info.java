/** Reads the data files of any engine through Iceberg's library, and finds their deleted rows. */
@NullMarked
package io.penstock.stores.iceberg.read;

import org.jspecify.annotations.NullMarked;
