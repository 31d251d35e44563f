/** Maps JDBC's types to logical ones, and binds and reads their values. */
@NullMarked
package io.penstock.stores.jdbc.type;

import org.jspecify.annotations.NullMarked;
