/** Exports a snapshot of tables and then every change in the store's log, with no gap between. */
@NullMarked
package io.penstock.exporter.log;

import org.jspecify.annotations.NullMarked;
