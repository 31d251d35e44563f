package io.penstock.spi.log;

/**
 * The log that a store keeps for one reader.
 *
 * @param lost whether the store has removed log that the reader still needed
 * @param confirmed the address before which the reader needs nothing
 * @param unconfirmedBytes how much log has been written since that address
 * @param retainedBytes how much log the store keeps for it, which can begin earlier
 */
public record Slot(
    String name,
    boolean inUse,
    boolean lost,
    long confirmed,
    long unconfirmedBytes,
    long retainedBytes) {}
