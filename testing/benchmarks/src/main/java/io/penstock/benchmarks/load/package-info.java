/** Benchmarks of {@code penstock load}, beside the database's own client. */
@NullMarked
package io.penstock.benchmarks.load;

import org.jspecify.annotations.NullMarked;
