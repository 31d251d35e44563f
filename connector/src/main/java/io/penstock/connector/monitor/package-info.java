/**
 * A task's JMX metrics and its periodic report in the log. The loggers' names are part of the
 * documented interface.
 */
@NullMarked
package io.penstock.connector.monitor;

import org.jspecify.annotations.NullMarked;
