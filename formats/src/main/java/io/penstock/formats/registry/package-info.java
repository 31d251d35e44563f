/** A client for the REST API of Confluent's Schema Registry, with a cache of schemas. */
@NullMarked
package io.penstock.formats.registry;

import org.jspecify.annotations.NullMarked;
