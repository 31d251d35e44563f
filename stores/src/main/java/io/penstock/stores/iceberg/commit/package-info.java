/**
 * Commits to one table by compare-and-swap, and finds out what became of a commit whose answer was
 * lost.
 */
@NullMarked
package io.penstock.stores.iceberg.commit;

import org.jspecify.annotations.NullMarked;
