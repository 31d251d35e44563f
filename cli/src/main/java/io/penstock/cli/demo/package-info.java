/**
 * {@code penstock demo}, which loads generated events through a real Connect worker and checks the
 * table.
 */
@NullMarked
package io.penstock.cli.demo;

import org.jspecify.annotations.NullMarked;
