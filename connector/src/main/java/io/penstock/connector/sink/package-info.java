/**
 * Runs the engine's pipeline inside a sink task. It decides where each partition resumes, checks
 * that the topic and the store have not been replaced, pauses partitions when memory is full, and
 * reports rejected records. Only the task's thread calls Connect's context.
 */
@NullMarked
package io.penstock.connector.sink;

import org.jspecify.annotations.NullMarked;
