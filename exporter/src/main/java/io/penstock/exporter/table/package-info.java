/** Finds the tables that an export's names and patterns choose, and gives each its topic. */
@NullMarked
package io.penstock.exporter.table;

import org.jspecify.annotations.NullMarked;
