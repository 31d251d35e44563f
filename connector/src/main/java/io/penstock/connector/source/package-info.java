/**
 * Runs the exporter inside a source task: it assigns key ranges to tasks and stores their positions
 * as source offsets.
 */
@NullMarked
package io.penstock.connector.source;

import org.jspecify.annotations.NullMarked;
