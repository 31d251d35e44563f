/** The store for any other JDBC database. It uses the user's driver and batches of standard SQL. */
@NullMarked
package io.penstock.stores.jdbc;

import org.jspecify.annotations.NullMarked;
