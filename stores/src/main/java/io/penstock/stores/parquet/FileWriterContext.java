package io.penstock.stores.parquet;

import io.penstock.storage.filesystem.Storage;
import io.penstock.storage.parquet.FileWriter;
import io.penstock.storage.parquet.PageCodec;
import io.penstock.storage.partition.WriteBudget;
import io.penstock.stores.parquet.commit.Staging;

/** What a store's transactions write their files with. */
record FileWriterContext(
    Storage storage,
    Staging staging,
    PageCodec codec,
    long fileBytes,
    long rowGroupBytes,
    WriteBudget budget) {
  FileWriter.Options fileOptions() {
    return new FileWriter.Options(
        codec, PageCodec.ZSTD_LEVEL, rowGroupBytes, budget.pageBytes(fileBytes, rowGroupBytes));
  }
}
