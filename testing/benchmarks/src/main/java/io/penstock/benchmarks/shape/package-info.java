/**
 * Inputs of other shapes than the standard event, such as wide rows, long texts and many topics,
 * and the checks of what they loaded.
 */
@NullMarked
package io.penstock.benchmarks.shape;

import org.jspecify.annotations.NullMarked;
