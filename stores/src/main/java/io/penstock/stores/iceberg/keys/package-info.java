/**
 * Upserts and deletes. A batch's changes wait on disk, and become data files and deletes by
 * position when it commits. An index of keys gives the positions.
 */
@NullMarked
package io.penstock.stores.iceberg.keys;

import org.jspecify.annotations.NullMarked;
