/**
 * One run of a load. It prepares the table, works out what earlier runs have left to do, feeds the
 * inputs to the engine's pipeline and keeps the rejected rows.
 */
@NullMarked
package io.penstock.loader.run;

import org.jspecify.annotations.NullMarked;
