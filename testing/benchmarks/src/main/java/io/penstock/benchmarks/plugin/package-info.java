/**
 * A Connect plugin for the benchmarks' workers: converters that are fair to every sink, and a sink
 * that discards its records to show the runtime's limit.
 */
@NullMarked
package io.penstock.benchmarks.plugin;

import org.jspecify.annotations.NullMarked;
