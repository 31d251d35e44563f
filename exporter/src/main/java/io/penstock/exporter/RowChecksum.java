package io.penstock.exporter;

import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import java.util.zip.CRC32C;

/**
 * The checksum of a row. Stored positions hold sums of these, so a change here needs a new version
 * of them.
 */
final class RowChecksum {

  private final CRC32C crc = new CRC32C();

  long of(Row row, int columns) {
    long hash = 0;
    for (int i = 0; i < columns; i++) {
      hash = add(hash, row.value(i));
    }
    return hash;
  }

  private long add(long hash, Value value) {
    return switch (value.kind()) {
      case NULL, ABSENT -> mix(~hash, 1);
      case TEXT, BYTES, JSON, NUMBER -> {
        crc.reset();
        crc.update(value.bytes(), value.offset(), value.length());
        yield mix(hash, (long) value.length() << 32 | crc.getValue());
      }
      case BIG_DECIMAL -> mix(hash, value.asBigDecimal().hashCode());
      case LIST, MAP -> {
        long nested = mix(hash, value.size());
        for (int i = 0; i < value.size(); i++) {
          nested = add(nested, value.child(i));
        }
        yield nested;
      }
      default -> mix(mix(hash, value.asLong()), value.high());
    };
  }

  private static long mix(long hash, long word) {
    long mixed = (hash + word + 1) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }
}
