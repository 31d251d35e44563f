/** Reads and writes Avro, in Confluent's wire format and in container files. */
@NullMarked
package io.penstock.formats.avro;

import org.jspecify.annotations.NullMarked;
