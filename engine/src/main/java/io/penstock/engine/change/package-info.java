/**
 * Upserts and deletes. They are buffered until their span ends, and {@link ChangePlan} then groups
 * them into few packets, with the result of applying them one by one.
 */
package io.penstock.engine.change;
