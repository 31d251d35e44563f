/**
 * Reads and writes JSON messages: plain objects, lists of them, and Connect's envelope of schema
 * and payload.
 */
@NullMarked
package io.penstock.formats.json;

import org.jspecify.annotations.NullMarked;
