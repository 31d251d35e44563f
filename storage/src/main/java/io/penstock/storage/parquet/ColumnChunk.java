package io.penstock.storage.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.jspecify.annotations.Nullable;

/**
 * One column's compressed pages for one row group. They are pages of version 1, which every reader
 * knows, and use a dictionary if the first page gains by it and for as long as it stays small.
 */
final class ColumnChunk {
  private static final int MAX_DICTIONARY_BYTES = 1 << 20;
  private static final int PAGE_OVERHEAD_BYTES = 256;

  private record Page(
      BytesInput packed,
      int size,
      int values,
      int rows,
      Encoding encoding,
      Statistics<?> statistics) {}

  final ColumnPage open;
  private final PageBuffer buffer;
  private final Function<ColumnDescriptor, FloatSummary> floats;
  private final List<Page> pages = new ArrayList<>();
  private @Nullable Dictionary dictionary;
  private @Nullable DictionaryPage dictionaryPage;
  private boolean dictionaryIsUsed;
  private long packedBytes;

  ColumnChunk(
      ColumnDescriptor descriptor,
      PageBuffer buffer,
      Function<ColumnDescriptor, FloatSummary> floats) {
    this.floats = floats;
    this.open = new ColumnPage(descriptor);
    this.buffer = buffer;
    this.dictionary = open.isBoolean() ? null : new Dictionary();
  }

  long packedBytes() {
    return packedBytes;
  }

  long heldBytes() {
    return packedBytes
        + (long) PAGE_OVERHEAD_BYTES * pages.size()
        + open.heldBytes()
        + (dictionary == null ? 0 : dictionary.heldBytes());
  }

  void endPage(int rows) throws IOException {
    ColumnDescriptor column = open.descriptor;
    if (column.getMaxRepetitionLevel() > 0) {
      buffer.putLevels(open.repetitions, column.getMaxRepetitionLevel());
    }
    if (open.nulls > 0) {
      buffer.putLevels(open.definitions, column.getMaxDefinitionLevel());
    } else if (column.getMaxDefinitionLevel() > 0) {
      buffer.putHighestLevels(open.present, column.getMaxDefinitionLevel());
    }
    boolean byDictionary = putIds();
    if (open.isBoolean()) {
      buffer.putBits(open.values);
    } else if (!byDictionary) {
      buffer.putPlain(open.values);
    }
    Statistics<?> statistics =
        byDictionary && dictionary != null && open.width == 0
            ? PageStatistics.ofDistinct(
                open,
                dictionary.plain.array(),
                dictionary.startsOf(buffer.numbers(open.present), open.present))
            : PageStatistics.of(open, floats);
    int size = buffer.size();
    byte[] packed = buffer.compress();
    pages.add(
        new Page(
            BytesInput.from(packed),
            size,
            open.present + open.nulls,
            rows,
            byDictionary ? byIds() : Encoding.PLAIN,
            statistics));
    packedBytes += packed.length;
    open.clear();
    if (dictionary != null && dictionary.plain.size() > MAX_DICTIONARY_BYTES) {
      closeDictionary();
    }
  }

  void writeTo(ParquetFileWriter file) throws IOException {
    closeDictionary();
    file.startColumn(
        open.descriptor, pages.stream().mapToLong(Page::values).sum(), buffer.codec.inFile);
    if (dictionaryPage != null) {
      file.writeDictionaryPage(dictionaryPage);
    }
    for (Page page : pages) {
      file.writeDataPage(
          page.values(),
          page.size(),
          page.packed(),
          page.statistics(),
          page.rows(),
          Encoding.RLE,
          Encoding.RLE,
          page.encoding());
    }
    file.endColumn();
  }

  /** Returns false, and writes nothing, if the page is better off plain. */
  private boolean putIds() {
    if (dictionary == null || open.present == 0) {
      return false;
    }
    int start = buffer.size();
    dictionary.encode(open, buffer.numbers(open.present));
    buffer.putIds(open.present, dictionary.size() - 1);
    if (!dictionaryIsUsed
        && buffer.size() - start + dictionary.plain.size() >= open.values.size()) {
      buffer.truncate(start);
      dictionary = null;
      return false;
    }
    dictionaryIsUsed = true;
    return true;
  }

  private void closeDictionary() throws IOException {
    if (dictionary != null && dictionaryIsUsed) {
      buffer.putPlain(dictionary.plain);
      byte[] packed = buffer.compress();
      packedBytes += packed.length;
      dictionaryPage =
          new DictionaryPage(
              BytesInput.from(packed), dictionary.plain.size(), dictionary.size(), byIds());
    }
    dictionary = null;
  }

  @SuppressWarnings(
      "deprecation") // It is what version 1 calls a dictionary, and older readers know no other.
  private static Encoding byIds() {
    return Encoding.PLAIN_DICTIONARY;
  }
}
