/** The files, pipes and URLs that a load reads, and their decompression. */
@NullMarked
package io.penstock.storage.source;

import org.jspecify.annotations.NullMarked;
