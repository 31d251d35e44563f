/**
 * The chain of manifests that commits files together with their offsets, and recovery after a
 * writer dies.
 */
@NullMarked
package io.penstock.stores.parquet.commit;

import org.jspecify.annotations.NullMarked;
