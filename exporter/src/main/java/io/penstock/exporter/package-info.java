/**
 * Streams tables to Kafka, for both the source connector and the command. A table is split into key
 * ranges that are read side by side, and every record carries the position from which its range can
 * resume.
 */
@NullMarked
package io.penstock.exporter;

import org.jspecify.annotations.NullMarked;
