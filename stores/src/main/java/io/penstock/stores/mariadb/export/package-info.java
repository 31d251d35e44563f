/** Exports from MariaDB and MySQL, and lists the open transactions that a cursor must wait for. */
@NullMarked
package io.penstock.stores.mariadb.export;

import org.jspecify.annotations.NullMarked;
