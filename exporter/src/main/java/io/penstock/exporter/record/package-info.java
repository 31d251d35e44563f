/** Encodes exported rows as keys and values, and queues them in batches of bounded size. */
@NullMarked
package io.penstock.exporter.record;

import org.jspecify.annotations.NullMarked;
