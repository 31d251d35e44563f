/**
 * Reads and writes files on a local disk, S3 or HDFS, with the atomic steps that the Parquet store
 * commits by.
 */
@NullMarked
package io.penstock.storage.filesystem;

import org.jspecify.annotations.NullMarked;
