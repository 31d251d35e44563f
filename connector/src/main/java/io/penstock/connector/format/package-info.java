/**
 * Connect's own data (Structs, maps and their schemas) as one more format, for loading and for
 * exporting.
 */
@NullMarked
package io.penstock.connector.format;

import org.jspecify.annotations.NullMarked;
