/** Turns the changes in a store's log into records, by default in the form of Debezium's events. */
@NullMarked
package io.penstock.exporter.event;

import org.jspecify.annotations.NullMarked;
