/**
 * Starts the real servers that the tests and benchmarks use, on loopback. It also has a proxy that
 * injects network faults, and a stand-in for the schema registry.
 */
@NullMarked
package io.penstock.testing.servers;

import org.jspecify.annotations.NullMarked;
