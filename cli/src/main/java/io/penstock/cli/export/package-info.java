/**
 * {@code penstock export}, which runs the exporter without Connect. Records commit in one Kafka
 * transaction with the job's progress, which it keeps in a compacted topic.
 */
@NullMarked
package io.penstock.cli.export;

import org.jspecify.annotations.NullMarked;
