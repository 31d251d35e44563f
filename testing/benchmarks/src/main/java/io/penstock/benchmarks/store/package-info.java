/** The benchmarks' tables, inputs and limits for each store. */
@NullMarked
package io.penstock.benchmarks.store;

import org.jspecify.annotations.NullMarked;
