package io.penstock.storage.parquet;

import io.penstock.spi.bytes.Words;
import java.util.Arrays;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** Finds a page's least and greatest values. */
final class PageStatistics {
  /** Longer bounds are cut, since the footer keeps them in memory. */
  private static final int MAX_BOUND_BYTES = 128;

  private PageStatistics() {}

  /** A page of floats is also added to its column's summary. */
  static Statistics<?> of(ColumnPage page, Function<ColumnDescriptor, FloatSummary> floats) {
    PrimitiveType type = page.descriptor.getPrimitiveType();
    Statistics<?> statistics = ofNulls(page);
    if (page.present == 0) {
      return statistics;
    }
    byte[] values = page.values.array();
    int end = page.values.size();
    switch (type.getPrimitiveTypeName()) {
      case INT32, INT64 -> ofIntegers(page, statistics);
      case BINARY -> ofBinaries(page, statistics);
      case BOOLEAN -> ofBooleans(page, statistics);
      case FLOAT, DOUBLE -> ofFloats(page, statistics, floats.apply(page.descriptor));
      default -> {
        for (int at = 0; at < end; at += page.width) {
          statistics.updateStats(Binary.fromReusedByteArray(values, at, page.width));
        }
      }
    }
    return statistics;
  }

  /** For binaries, where each of the page's values is one of those that start at these offsets. */
  static Statistics<?> ofDistinct(ColumnPage page, byte[] values, int[] starts) {
    int least = starts[0];
    int greatest = starts[0];
    for (int at : starts) {
      least = compare(values, at, least) < 0 ? at : least;
      greatest = compare(values, at, greatest) > 0 ? at : greatest;
    }
    Statistics<?> statistics = ofNulls(page);
    bound(statistics, binaryAt(values, least), binaryAt(values, greatest));
    return statistics;
  }

  private static Statistics<?> ofNulls(ColumnPage page) {
    Statistics<?> statistics = Statistics.createStats(page.descriptor.getPrimitiveType());
    statistics.incrementNumNulls(page.nulls);
    return statistics;
  }

  private static void ofBooleans(ColumnPage page, Statistics<?> statistics) {
    byte[] values = page.values.array();
    int trues = 0;
    for (int at = 0; at < page.present; at++) {
      trues += values[at];
    }
    statistics.updateStats(trues == page.present);
    statistics.updateStats(trues > 0);
  }

  private static void ofFloats(ColumnPage page, Statistics<?> statistics, FloatSummary summary) {
    boolean wide = page.width == Double.BYTES;
    DoubleConsumer update =
        wide ? statistics::updateStats : number -> statistics.updateStats((float) number);
    byte[] values = page.values.array();
    int nans = 0;
    double least = Double.POSITIVE_INFINITY;
    double greatest = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < page.present; i++) {
      double number =
          wide
              ? Double.longBitsToDouble(Words.at(values, i * Double.BYTES))
              : Float.intBitsToFloat(Words.intAt(values, i * Float.BYTES));
      if (Double.isNaN(number)) {
        // The library knows what that does to the bounds.
        update.accept(number);
        nans++;
      } else {
        least = Math.min(least, number);
        greatest = Math.max(greatest, number);
      }
    }
    summary.add(nans, least, greatest);
    if (least <= greatest) {
      update.accept(least);
      update.accept(greatest);
    }
  }

  private static void ofIntegers(ColumnPage page, Statistics<?> statistics) {
    boolean unsigned =
        page.descriptor.getPrimitiveType().getLogicalTypeAnnotation()
                instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer
            && !integer.isSigned();
    // Flipping the sign makes unsigned numbers, widened with their top bit, sort as signed ones.
    long flip = unsigned ? Long.MIN_VALUE : 0;
    boolean wide = page.width == Long.BYTES;
    byte[] values = page.values.array();
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = 0; i < page.present; i++) {
      long key =
          flip ^ (wide ? Words.at(values, i * Long.BYTES) : Words.intAt(values, i * Integer.BYTES));
      least = Math.min(least, key);
      greatest = Math.max(greatest, key);
    }
    for (long bound : new long[] {least ^ flip, greatest ^ flip}) {
      if (wide) {
        statistics.updateStats(bound);
      } else {
        statistics.updateStats((int) bound);
      }
    }
  }

  private static void ofBinaries(ColumnPage page, Statistics<?> statistics) {
    byte[] values = page.values.array();
    int least = 0;
    int greatest = 0;
    for (int at = 0, end = page.values.size(); at < end; at += page.lengthAt(values, at)) {
      if (compare(values, at, least) < 0) {
        least = at;
      } else if (compare(values, at, greatest) > 0) {
        greatest = at;
      }
    }
    bound(statistics, binaryAt(values, least), binaryAt(values, greatest));
  }

  private static void bound(Statistics<?> statistics, Binary least, Binary greatest) {
    BinaryTruncator truncator = BinaryTruncator.getTruncator(statistics.type());
    statistics.updateStats(truncator.truncateMin(least, MAX_BOUND_BYTES));
    statistics.updateStats(truncator.truncateMax(greatest, MAX_BOUND_BYTES));
  }

  /**
   * Most values differ in their first words, which is far quicker to see than a call is to make.
   */
  private static int compare(byte[] values, int first, int second) {
    int firstLength = Words.intAt(values, first);
    int secondLength = Words.intAt(values, second);
    int a = first + Integer.BYTES;
    int b = second + Integer.BYTES;
    int done = 0;
    for (int lastWord = Math.min(firstLength, secondLength) - Long.BYTES;
        done <= lastWord;
        done += Long.BYTES) {
      long left = Words.at(values, a + done);
      long right = Words.at(values, b + done);
      if (left != right) {
        return Long.compareUnsigned(Long.reverseBytes(left), Long.reverseBytes(right));
      }
    }
    return Arrays.compareUnsigned(
        values, a + done, a + firstLength, values, b + done, b + secondLength);
  }

  /** Marked as reused, so that the statistics copy what they keep. */
  private static Binary binaryAt(byte[] values, int at) {
    return Binary.fromReusedByteArray(values, at + Integer.BYTES, Words.intAt(values, at));
  }
}
