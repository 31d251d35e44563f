/**
 * A store that keeps its tables in memory, so that the engine and the exporter are tested with no
 * server, under each {@link io.penstock.testing.memory.CommitProtocol} and with injected faults.
 *
 * <p>It is also the smallest example of a store. {@code MemoryProvider}, {@code MemoryStore},
 * {@code MemoryTable}, {@code MemoryTransaction} and {@code MemoryOffsets} are what any store must
 * write, and {@code MemoryUnloader} adds exports. {@code Database} and the classes under it stand
 * in for the server.
 */
package io.penstock.testing.memory;
