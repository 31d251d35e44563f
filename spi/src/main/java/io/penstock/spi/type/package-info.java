/**
 * The logical types to which every format's schemas and every store's columns map, and the rule by
 * which names match.
 */
@NullMarked
package io.penstock.spi.type;

import org.jspecify.annotations.NullMarked;
