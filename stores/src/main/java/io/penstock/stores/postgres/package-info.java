/** The PostgreSQL store. It loads by binary COPY, and applies changes from temporary tables. */
@NullMarked
package io.penstock.stores.postgres;

import org.jspecify.annotations.NullMarked;
