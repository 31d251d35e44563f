/** Benchmarks of {@code penstock load}, beside the database's own client, and of {@code verify}. */
@NullMarked
package io.penstock.benchmarks.load;

import org.jspecify.annotations.NullMarked;
