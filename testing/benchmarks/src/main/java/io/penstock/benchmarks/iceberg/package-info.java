/** Loads into Iceberg tables, by Penstock and by Apache's own sink. */
@NullMarked
package io.penstock.benchmarks.iceberg;

import org.jspecify.annotations.NullMarked;
