/**
 * Conversions to date, time, timestamp and interval columns. Only the configured time zone ever
 * applies.
 */
@NullMarked
package io.penstock.engine.convert.time;

import org.jspecify.annotations.NullMarked;
