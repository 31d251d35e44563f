package io.penstock.spi.metrics;

import io.penstock.spi.store.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A commit that the store has confirmed.
 *
 * @param duration from the start of the transaction
 * @param latency of the commit itself
 * @param delay since the timestamp of its oldest record, if records have one
 */
public record Commit(
    Instant at,
    Duration duration,
    Duration latency,
    @Nullable Duration delay,
    Set<TableName> tables,
    Counts counts) {}
