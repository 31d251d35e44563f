/**
 * Chooses column types for values that have no schema. The same test that chooses a type later
 * guards the column, so an inferred column never alters a value.
 */
@NullMarked
package io.penstock.engine.convert.infer;

import org.jspecify.annotations.NullMarked;
