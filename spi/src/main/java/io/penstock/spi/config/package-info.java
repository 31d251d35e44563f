/**
 * Defines settings and reads their values. The reference pages are generated from these
 * definitions.
 */
@NullMarked
package io.penstock.spi.config;

import org.jspecify.annotations.NullMarked;
