/**
 * What the formats share: logical types, the shapes of records with or without a schema, and null
 * markers.
 */
@NullMarked
package io.penstock.spi.format.schema;

import org.jspecify.annotations.NullMarked;
