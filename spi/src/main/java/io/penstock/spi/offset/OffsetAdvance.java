package io.penstock.spi.offset;

/** A source's state before and after a commit, under one epoch. */
public record OffsetAdvance(Claim from, Claim to) {}
