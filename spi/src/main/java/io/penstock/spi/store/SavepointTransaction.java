package io.penstock.spi.store;

/** A transaction of many spans. Discarding one leaves the spans before it in place. */
public non-sealed interface SavepointTransaction extends Transaction {}
