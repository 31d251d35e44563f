/** The store for MariaDB and MySQL. It loads by MariaDB's bulk protocol or by LOAD DATA LOCAL. */
@NullMarked
package io.penstock.stores.mariadb;

import org.jspecify.annotations.NullMarked;
