/** Exports through any JDBC driver, with fetches of bounded size. */
@NullMarked
package io.penstock.stores.jdbc.export;

import org.jspecify.annotations.NullMarked;
