package io.penstock.spi.offset;

import org.jspecify.annotations.Nullable;

/**
 * How far a source is loaded.
 *
 * @param next the offset to read next
 * @param fingerprint what the source needs to recognise the message before {@code next} when it
 *     resumes; opaque to stores, and null for a position that the user set
 */
public record SourcePosition(long next, @Nullable String fingerprint) {}
