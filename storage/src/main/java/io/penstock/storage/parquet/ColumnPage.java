package io.penstock.storage.parquet;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.bytes.Words;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.PrimitiveType;

/** One column's values, in the plain encoding, and levels for the page that is being filled. */
final class ColumnPage {
  final ColumnDescriptor descriptor;

  /** As {@link StoredTypes#widthOf} has it. */
  final int width;

  final ByteSink values = new ByteSink(64);
  final ByteSink repetitions = new ByteSink(0);
  final ByteSink definitions = new ByteSink(0);
  int present;
  int nulls;

  private final boolean repeats;

  ColumnPage(ColumnDescriptor descriptor) {
    this.descriptor = descriptor;
    this.repeats = descriptor.getMaxRepetitionLevel() > 0;
    PrimitiveType type = descriptor.getPrimitiveType();
    this.width =
        switch (type.getPrimitiveTypeName()) {
          case BOOLEAN -> 1;
          case INT32, FLOAT -> 4;
          case INT64, DOUBLE -> 8;
          default -> type.getTypeLength();
        };
  }

  boolean isBoolean() {
    return descriptor.getPrimitiveType().getPrimitiveTypeName()
        == PrimitiveType.PrimitiveTypeName.BOOLEAN;
  }

  /** Copies the value at an offset, and returns its end. */
  int add(byte[] rows, int at, int repetition, int definition) {
    addLevels(repetition, definition);
    present++;
    int length = lengthAt(rows, at);
    values.put(rows, at, length);
    return at + length;
  }

  void addNull(int repetition, int definition) {
    addLevels(repetition, definition);
    nulls++;
  }

  /**
   * For a column that is not nested: copies the field at each cursor, and moves the cursor past it.
   */
  void addEach(byte[] rows, int[] cursors, int count) {
    int flagBytes = descriptor.getMaxDefinitionLevel();
    int firstLevel = definitions.reserve(count);
    byte[] levels = definitions.array();
    int fixed = width;
    int end = values.size();
    byte[] plain = values.array();
    int found = 0;
    for (int row = 0; row < count; row++) {
      int at = cursors[row] + flagBytes;
      // The byte that says whether a field is there is also its level.
      byte level = flagBytes == 0 ? 1 : rows[at - 1];
      levels[firstLevel + row] = level;
      int length = 0;
      if (level != 0) {
        length = fixed != 0 ? fixed : Integer.BYTES + Words.intAt(rows, at);
        if (length > plain.length - end) {
          values.truncate(end);
          values.reserve(length);
          plain = values.array();
        }
        if (fixed == Long.BYTES) {
          Words.set(plain, end, Words.at(rows, at));
        } else if (fixed == Integer.BYTES) {
          Words.setInt(plain, end, Words.intAt(rows, at));
        } else if (fixed == 1) {
          plain[end] = rows[at];
        } else {
          System.arraycopy(rows, at, plain, end, length);
        }
        found++;
      }
      end += length;
      cursors[row] = at + length;
    }
    values.truncate(end);
    present += found;
    nulls += count - found;
  }

  /** The bytes of the plain value at an offset, any length before it included. */
  int lengthAt(byte[] plain, int at) {
    return width != 0 ? width : Integer.BYTES + Words.intAt(plain, at);
  }

  /** The values, after which a word can be read without passing the array's end. */
  byte[] paddedValues() {
    values.truncate(values.reserve(Long.BYTES));
    return values.array();
  }

  long heldBytes() {
    return (long) values.array().length + repetitions.array().length + definitions.array().length;
  }

  void clear() {
    values.truncate(0);
    repetitions.truncate(0);
    definitions.truncate(0);
    present = 0;
    nulls = 0;
  }

  private void addLevels(int repetition, int definition) {
    if (repeats) {
      repetitions.putByte(repetition);
    }
    definitions.putByte(definition);
  }
}
