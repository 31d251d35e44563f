package io.penstock.spi.offset;

/** What a span covers of one source: from its first offset up to the position after its last. */
public record OffsetRange(SourceId source, long from, SourcePosition to) {}
