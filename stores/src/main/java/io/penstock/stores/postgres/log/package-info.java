/** Reads PostgreSQL's write-ahead log through a replication slot and the pgoutput plugin. */
@NullMarked
package io.penstock.stores.postgres.log;

import org.jspecify.annotations.NullMarked;
