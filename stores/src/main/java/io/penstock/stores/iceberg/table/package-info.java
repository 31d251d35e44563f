/** Describes, creates and alters tables: their types, defaults and partition specs. */
@NullMarked
package io.penstock.stores.iceberg.table;

import org.jspecify.annotations.NullMarked;
