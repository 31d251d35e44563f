/** Writes data files, with their field ids and column metrics. */
@NullMarked
package io.penstock.stores.iceberg.write;

import org.jspecify.annotations.NullMarked;
