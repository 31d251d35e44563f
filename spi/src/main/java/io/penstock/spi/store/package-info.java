/**
 * What a store implements to be loaded. A {@link StoreProvider} opens a {@link Store}, whose {@link
 * Table}s encode rows into packets and whose {@link Transaction}s commit them.
 */
package io.penstock.spi.store;
