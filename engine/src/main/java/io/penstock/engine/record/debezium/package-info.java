/**
 * Reads Debezium's change events, whole or unwrapped by its transform, as inserts, updates, deletes
 * and truncates.
 */
@NullMarked
package io.penstock.engine.record.debezium;

import org.jspecify.annotations.NullMarked;
