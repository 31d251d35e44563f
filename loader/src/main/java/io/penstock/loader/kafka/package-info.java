/** Kafka clients and topic administration for the commands, which run without Connect. */
@NullMarked
package io.penstock.loader.kafka;

import org.jspecify.annotations.NullMarked;
