/** What the SQL stores share for exports: the statements that scan a range, and their results. */
@NullMarked
package io.penstock.stores.sql.export;

import org.jspecify.annotations.NullMarked;
