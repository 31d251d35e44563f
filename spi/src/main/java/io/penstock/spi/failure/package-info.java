/**
 * The three kinds of failure: a bad row is rejected alone, an outage is retried, and a fatal error
 * stops the task. Their messages keep the values of records apart, so that logs can leave them out.
 */
@NullMarked
package io.penstock.spi.failure;

import org.jspecify.annotations.NullMarked;
