/**
 * The sink and source connectors and their tasks. These classes only translate Connect's calls; the
 * logic is in the packages below.
 */
@NullMarked
package io.penstock.connector;

import org.jspecify.annotations.NullMarked;
