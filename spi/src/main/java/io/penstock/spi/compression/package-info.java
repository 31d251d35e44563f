/**
 * Block compression for the stores that compress their requests, and the policy that decides when
 * it pays.
 */
@NullMarked
package io.penstock.spi.compression;

import org.jspecify.annotations.NullMarked;
