/**
 * Runs the exporter without Connect. Records commit in one Kafka transaction with the job's
 * progress, which is kept in a compacted topic.
 */
@NullMarked
package io.penstock.operations.export;

import org.jspecify.annotations.NullMarked;
