package io.penstock.spi.log;

import java.util.List;

/**
 * What may have become of a table's rows without the log showing it.
 *
 * @param wasUnlogged whether the table or a partition may have been out of the log for a while
 * @param wasReloaded whether a partition may have lost its rows and got others
 * @param removed the ids of partitions that were dropped, detached or emptied. Of those that the
 *     table no longer has, it may list only one.
 */
public record Omissions(boolean wasUnlogged, boolean wasReloaded, List<Long> removed) {}
