/**
 * Benchmarks of the export command and the source connector, beside a peer's source and the
 * server's own unload.
 */
@NullMarked
package io.penstock.benchmarks.export;

import org.jspecify.annotations.NullMarked;
