/**
 * What the SQL stores share: connections, the state table, transactions with savepoints, and
 * standard statements.
 */
@NullMarked
package io.penstock.stores.sql;

import org.jspecify.annotations.NullMarked;
