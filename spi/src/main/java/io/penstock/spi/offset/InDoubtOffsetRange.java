package io.penstock.spi.offset;

import org.jspecify.annotations.Nullable;

/**
 * Offsets past a source's position, of which an earlier writer left rows in a store that cannot
 * undo them. No span may cross the range's end.
 *
 * @param inDoubt whether the rows may or may not be there. What the source still has of the range
 *     must then be sent as one span, for the store to recognise.
 * @param fingerprint that of the range's last message, if it is known
 */
public record InDoubtOffsetRange(long end, boolean inDoubt, @Nullable String fingerprint) {}
