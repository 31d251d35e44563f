/**
 * The inputs of a load: files, Kafka partitions and ranges of a table. Each yields records in a
 * fixed order and can resume from a stored position.
 */
@NullMarked
package io.penstock.loader.input;

import org.jspecify.annotations.NullMarked;
