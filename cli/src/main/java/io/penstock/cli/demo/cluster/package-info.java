/**
 * Starts a Kafka broker and Connect workers as child processes on loopback. The demo uses them, and
 * so do the tests and benchmarks.
 */
@NullMarked
package io.penstock.cli.demo.cluster;

import org.jspecify.annotations.NullMarked;
